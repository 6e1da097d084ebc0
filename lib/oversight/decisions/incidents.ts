// An incident is all the unreported changes that one scan finds to break claims on values. It gets one question.

import { shortList } from "../../base/fit.ts";
import { DIFF_BYTES_MAX, OPEN_BREAKS_MAX, PATHS_NAMED_MAX } from "../../base/limits.ts";
import { clip, plural } from "../../base/text.ts";
import type { Session } from "../../core/session.ts";
import { openEvidence } from "../../evidence/evidence.ts";
import { CloneKeys, ensureCloneKey } from "../../evidence/inputs/clone_key.ts";
import { looksSecret } from "../../evidence/inputs/guessable.ts";
import { notIgnored } from "../../git/listings.ts";
import { statIfPresent } from "../../store/files.ts";
import { Blame } from "../changes/blame.ts";
import { diffsOf } from "../changes/contents.ts";
import { type Change, namesOf } from "../changes/impact.ts";
import { changeLine, summarizeChange } from "../changes/unreported.ts";
import type { Draft } from "./ask.ts";
import { type BreakCause, filesOfBreak } from "./decision_log.ts";
import type { Decision } from "./list.ts";

const CHANGES_IN_REASON = 3;

export interface IncidentPlan {
  /** The changes of a new incident; none if there is none. */
  unasked: Change[];
  clear: { id: string; reason: string }[];
}

/** The question of an earlier incident, which has not been cleared. */
class Incident {
  readonly claims: ReadonlySet<string>;
  /** By path, the content that each of its first files had. */
  readonly files: ReadonlyMap<string, string | null>;
  private readonly hasMoreFiles: boolean;

  constructor(private readonly session: Session, private readonly decision: Decision, cause: BreakCause) {
    this.claims = new Set(cause.claims ?? decision.rests_on);
    this.files = new Map(filesOfBreak(cause).map(({ path, blob }) => [path, blob]));
    this.hasMoreFiles = (cause.count ?? 1) > this.files.size;
  }

  /** A further file that breaks the same claims belongs to it, unless it changed after the answer. */
  covers(change: Change): boolean {
    if (this.files.has(change.path)) return true;
    if (!change.broke.every((id) => this.claims.has(id))) return false;
    if (!this.decision.answer) return true;
    // A deleted file has no modification time to compare with the answer's.
    return change.after.blob === null ? this.hasMoreFiles : !this.wasWrittenSinceAnswer(change.path);
  }

  /** Why its question no longer applies; undefined while it does. */
  async reasonToClear(breaking: readonly Change[]): Promise<string | undefined> {
    const own = breaking.filter(({ path }) => this.files.has(path));
    const again = this.decision.answer &&
      own.find(({ path, after }) => this.hadOtherContent(path, after.blob) || this.wasWrittenSinceAnswer(path));
    if (again) return `${again.path} changed again`;
    if (own.length > 0 || await this.stillBreaks()) return undefined;
    const [first] = this.files.keys();
    return this.files.size > 1 ? "the changes no longer break a claim" : `${first} no longer breaks a claim`;
  }

  /** Another clone cannot compare the keyed id, and goes by the file's time alone. */
  private hadOtherContent(path: string, blob: string | null): boolean {
    const recorded = this.files.get(path);
    if (!recorded || !blob) return recorded !== blob;
    const keys = new CloneKeys(this.session.workspace);
    return !keys.isForeign(recorded) && !keys.matches(recorded, blob);
  }

  private wasWrittenSinceAnswer(path: string): boolean {
    const written = statIfPresent(`${this.session.workspace.root}/${path}`)?.mtime;
    return Number(written) > Date.parse(this.decision.answer!.time);
  }

  /** Reporting a change does not withdraw the question. Only making its claims valid again, or retracting them, does. */
  private async stillBreaks(): Promise<boolean> {
    const evidence = openEvidence(this.session);
    if (this.hasMoreFiles) {
      return (await evidence.verdicts([...this.claims])).values().some(({ status }) => status === "stale");
    }
    const blame = await Blame.now(evidence);
    for (const path of this.files.keys()) {
      if ((await blame.damageBy({ path, isEdit: false })).some(({ claim }) => this.claims.has(claim))) return true;
    }
    return false;
  }
}

/** Which questions about breaks to clear, and what no question covers. */
export async function planIncidents(
  session: Session,
  changes: readonly Change[],
  inForce: readonly Decision[],
): Promise<IncidentPlan> {
  const breaking = changes.filter(({ broke }) => broke.length > 0);
  const plan: IncidentPlan = { unasked: breaking, clear: [] };
  let open = 0;
  for (const decision of inForce) {
    if (decision.cause?.kind !== "break") continue;
    const incident = new Incident(session, decision, decision.cause);
    const reason = await incident.reasonToClear(breaking);
    if (reason) plan.clear.push({ id: decision.id, reason });
    else {
      plan.unasked = plan.unasked.filter((change) => !incident.covers(change));
      if (!decision.answer) open++;
    }
  }
  return open < OPEN_BREAKS_MAX ? plan : { ...plan, unasked: [] };
}

/** The start of the changes' diff, to be kept and shown after they are gone. What is plainly secret is left out. */
export async function incidentDiff(session: Session, changes: readonly Change[]): Promise<string> {
  const candidates = changes.slice(0, PATHS_NAMED_MAX).filter((change) => !namesOf(change).some(looksSecret));
  if (candidates.length === 0) return "";
  const unignored = await notIgnored(session.workspace.root, candidates.map(({ path }) => path));
  const shown = candidates.filter(({ path }) => unignored.has(path));
  const { maskText } = await import("../../evidence/execute/secrets/text.ts");
  const diffs = await diffsOf(session, shown);
  const masked = diffs.map((diff) => diff ? maskText(clip(diff, 2 * DIFF_BYTES_MAX)) : "");
  return clip(masked.join(""), DIFF_BYTES_MAX);
}

export async function incidentQuestion({ workspace }: Session, changes: readonly Change[]): Promise<Draft> {
  const claims = [...new Set(changes.flatMap(({ broke }) => broke))];
  // The edit may never be committed, and its plain id would let anyone test guesses at what it was.
  await ensureCloneKey(workspace);
  const keys = new CloneKeys(workspace);
  const files = changes.slice(0, PATHS_NAMED_MAX)
    .map(({ path, after: { blob } }) => ({ path, blob: blob && keys.keyed(blob) }));
  const paths = shortList(changes.map(({ path }) => path), CHANGES_IN_REASON);
  const subject = changes.length > 1 ? `Unreported changes to ${paths}` : `An unreported change to ${paths}`;
  return {
    question: `${subject} broke ${plural(claims.length, "claim")}. Keep the change?`,
    options: ["Its author should undo it", "Keep it: its author reports it and reruns the claims"],
    recommendation: 0,
    reason: changes.slice(0, CHANGES_IN_REASON).map((change) => changeLine(summarizeChange(change))).join(". "),
    grounds: claims.slice(0, PATHS_NAMED_MAX),
    blocking: false,
    cause: { kind: "break", ...files[0]!, files, count: changes.length, claims },
  };
}
