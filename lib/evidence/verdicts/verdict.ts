import { asCockpitError } from "../../base/errors.ts";
import { REASONS_MAX } from "../../base/limits.ts";

export type Status = "valid" | "stale" | "unverified" | "archived" | "retracted";

/** One root cause. */
export interface Reason {
  status: "stale" | "unverified";
  /** The file that changed; null for another cause, such as a retracted claim. */
  path: string | null;
  /** The function that changed, where one did. */
  unit: string | null;
  /** The cause and the way it came, in words. */
  message: string;
  /** The cause alone, which is the same for all that it breaks. */
  cause: string;
  /** The id of the run, claim or premise in which the cause lies. */
  origin: string;
  /** The claim or run that this claim rests on, and through which the reason came. */
  base?: string;
  /** `path` is a file in which runs gather their results, and it was edited since, or perhaps during the run. */
  sharedResults?: true;
  /** A run that is still running is writing `path`, so this reason will end with that run. */
  inProgress?: true;
  /** Running the command in this clone would settle the doubt. */
  needsRerun?: true;
  /** `origin` is a later run that failed, or gave another value. */
  contradicts?: true;
}

export interface Verdict {
  status: Status;
  reasons: Reason[];
}

export function reason(
  origin: string,
  message: string,
  { status = "stale", path = null, unit = null, inProgress, needsRerun }: Partial<Reason> = {},
): Reason {
  const flags = { ...inProgress && { inProgress }, ...needsRerun && { needsRerun } };
  return { status, path, unit, message, cause: message, origin, ...flags };
}

/** One file that cannot be read puts in doubt what used it, and must not silence every other verdict. */
export function uncheckable(error: unknown): string {
  return `it cannot be checked: ${asCockpitError(error).message}`;
}

/** The same reasons, for something that depends on what they broke. `way` says how it does. */
export function passedOn(reasons: readonly Reason[], way: string): Reason[] {
  return reasons.map((passed) => ({ ...passed, message: `${passed.cause} (${way})` }));
}

/** Reasons that a claim may excuse come last among the stale, so that cutting the list never leaves only those. */
function rank({ status, sharedResults }: Reason): number {
  if (status === "unverified") return 2;
  return sharedResults ? 1 : 0;
}

/** Stale outranks unverified. Of several ways to one cause, the first is kept. */
export function verdictOf(found: readonly Reason[]): Verdict {
  const distinct = new Map<string, Reason>();
  for (const next of found) {
    const key = `${next.cause}\0${next.sharedResults}`;
    if (!distinct.has(key)) distinct.set(key, next);
  }
  const reasons = [...distinct.values()].sort((a, b) => rank(a) - rank(b)).slice(0, REASONS_MAX);
  return { status: reasons[0]?.status ?? "valid", reasons };
}

export function isBroken({ status }: { status: Status }): boolean {
  return status === "stale" || status === "unverified";
}

/** The first reason, and how many more there are. */
export function showReasons({ reasons }: Pick<Verdict, "reasons">): string {
  const more = reasons.length > 1 ? `, and ${reasons.length - 1}${reasons.length === REASONS_MAX ? "+" : ""} more` : "";
  return (reasons[0]?.message ?? "") + more;
}
