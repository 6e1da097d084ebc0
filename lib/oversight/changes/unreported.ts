import { shortList } from "../../base/fit.ts";
import { isWithin } from "../../base/paths.ts";
import { plural } from "../../base/text.ts";
import type { Session } from "../../core/session.ts";
import { type JudgedClaim, openEvidence } from "../../evidence/evidence.ts";
import type { Reason } from "../../evidence/verdicts/verdict.ts";
import { unitsTouched } from "./contents.ts";
import { type FileChange, scanChanges, type ScanOptions } from "./scan.ts";

export interface Change extends FileChange {
  /** The functions that it touched; null for a file that is not split into functions. */
  units: string[] | null;
  /** The claims that it made stale. */
  broke: string[];
}

export type StaleClaim = Pick<JudgedClaim, "id" | "reasons">;

export async function staleClaims(session: Session): Promise<JudgedClaim[]> {
  return (await openEvidence(session).judgeClaims()).filter(({ status }) => status === "stale");
}

/** Whether a claim is stale because of this file. A clone that lacks a tree's manifest can name only its folder. */
export function blames({ status, path }: Reason, file: string): boolean {
  return status === "stale" && path !== null && isWithin(path === "./" ? "." : path, file);
}

/** The unreported changes with what they touched and broke, those that broke claims first. */
export async function findUnreported(session: Session, options?: ScanOptions): Promise<Change[]> {
  const changes = await scanChanges(session, options);
  return changes.length === 0 ? [] : withImpact(session, changes, await staleClaims(session));
}

/** Adds to each change the functions that it touched and the claims that it made stale. */
export async function withImpact(session: Session, changes: FileChange[], stale: StaleClaim[]): Promise<Change[]> {
  const causes = [
    ...Map.groupBy(
      stale.flatMap(({ id, reasons }) => reasons.map((reason) => ({ id, reason }))),
      ({ reason }) => `${reason.status} ${reason.path}`,
    ).values(),
  ];
  const ranked = changes.map((change) => {
    const names = [change.path, change.from ?? change.path];
    return { change, blamed: causes.filter(([one]) => names.some((name) => blames(one!.reason, name))).flat() };
  }).sort((a, b) => b.blamed.length - a.blamed.length);
  const touched = await unitsTouched(session, ranked.map(({ change }) => change));
  return ranked.map(({ change, blamed }) => {
    const units = touched.get(change.path) ?? null;
    // An earlier change to the same file, already reported, may be what broke a claim.
    const own = blamed.filter(({ reason: { unit } }) => !unit || !units || units.includes(unit));
    return { ...change, units, broke: [...new Set(own.map(({ id }) => id))] };
  }).sort((a, b) => b.broke.length - a.broke.length);
}

/** A change as callers see it. */
export function summarizeChange({ path, kind, from, units, broke }: Omit<Change, "before" | "after">) {
  return { path, kind, ...from !== undefined && { from }, units: units ?? [], broke };
}

export type ChangeSummary = ReturnType<typeof summarizeChange>;

/** Such as "judge.py edited: parse, score; broke 1 claim: claim-7k2m9xq4". */
export function changeLine({ path, kind, from, units, broke }: ChangeSummary): string {
  const shown = (name: string) => /\p{Cc}/u.test(name) ? JSON.stringify(name) : name;
  return [
    `${shown(path)} ${kind}`,
    from === undefined ? "" : ` from ${shown(from)}`,
    units.length > 0 ? `: ${shortList(units, 4)}` : "",
    broke.length > 0 ? `; broke ${plural(broke.length, "claim")}: ${shortList(broke, 3)}` : "",
  ].join("");
}
