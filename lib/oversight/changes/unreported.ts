import { shortList } from "../../base/fit.ts";
import { plural } from "../../base/text.ts";
import type { Session } from "../../core/session.ts";
import { editorsOf } from "./editors.ts";
import { acceptHarmlessCommits } from "./harmless.ts";
import { type Change, withImpact } from "./impact.ts";
import { reportPolicy } from "./policy.ts";
import { scanChanges, type ScanOptions } from "./scan.ts";

/** The unreported changes with what they touched and broke, those that broke claims first. */
export async function findUnreported(session: Session, options: ScanOptions = {}): Promise<Change[]> {
  if (!options.base) await acceptHarmlessCommits(session);
  const changes = withEditors(session, await withImpact(session, await scanChanges(session, options)));
  if (changes.length === 0 || options.withAccepted || await reportPolicy(session) === "all") return changes;
  // A scan from a base does not use the baseline, so it still lists the harmless commits.
  return changes.filter(({ committed, broke }) => !committed || broke.length > 0);
}

function withEditors({ workspace }: Session, changes: Change[]): Change[] {
  if (changes.length === 0) return changes;
  const notes = Map.groupBy(editorsOf(workspace), ({ path }) => path);
  return changes.map((change) => {
    const agents = notes.get(change.path)?.map(({ agent }) => agent);
    return agents ? { ...change, by: [...new Set(agents)].sort() } : change;
  });
}

/** A change as callers see it. */
export type ChangeSummary = Pick<Change, "path" | "kind" | "from" | "broke" | "by"> & { units: string[] };

export function summarizeChange(
  { path, kind, from, units, broke, by }: Pick<Change, keyof ChangeSummary>,
): ChangeSummary {
  return { path, kind, ...from !== undefined && { from }, units: units ?? [], broke, ...by && { by } };
}

/** Such as "judge.py edited: parse, score; broke 1 claim: claim-7k2m9xq4". */
export function changeLine({ path, kind, from, units, broke, by }: ChangeSummary): string {
  const shown = (name: string): string => /\p{Cc}/u.test(name) ? JSON.stringify(name) : name;
  return [
    `${shown(path)} ${kind}`,
    from === undefined ? "" : ` from ${shown(from)}`,
    by ? ` by ${shortList(by, 2)}` : "",
    units.length > 0 ? `: ${shortList(units, 4)}` : "",
    broke.length > 0 ? `; broke ${plural(broke.length, "claim")}: ${shortList(broke, 3)}` : "",
  ].join("");
}
