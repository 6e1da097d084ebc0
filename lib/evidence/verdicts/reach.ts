import { isWithin } from "../../base/paths.ts";
import { type Claim, isLive } from "../claims/claim_record.ts";
import type { Evidence } from "../evidence.ts";
import type { Present } from "../inputs/present.ts";
import { membersOf } from "../inputs/trees.ts";
import { countsNamesOnly, type RunRecord } from "../runs/run_record.ts";

async function uses(
  run: RunRecord,
  path: string,
  units: readonly string[] | undefined,
  present: Present,
): Promise<boolean> {
  const executed = run.code?.[path]?.units;
  if (executed && (!units || units.some((unit) => Object.hasOwn(executed, unit)))) return true;
  if (run.files?.[path] || Object.hasOwn({ ...run.toolchain?.lockFiles, ...run.toolchain?.pins }, path)) return true;
  for (const { folder, select, except } of run.trees ?? []) {
    const mayHold = select === "source" || isWithin(folder, path);
    if (countsNamesOnly(select) || !mayHold || run.outputs?.[path] || except?.includes(path)) continue;
    const holds = async (): Promise<boolean> =>
      (await membersOf({ folder, select }, {}, present)).some(([member]) => member === path);
    if (await present.once(JSON.stringify(["holds", folder, select, path]), holds)) return true;
  }
  return false;
}

/** The runs that an edit of a file, or of just these units in it, would make stale, with all that read their outputs. */
export async function runsUsing(evidence: Evidence, path: string, units?: readonly string[]): Promise<RunRecord[]> {
  const present = await evidence.present();
  const reached = new Set<string>();
  for (const run of evidence.history.withUpstream(evidence.runs.map(({ id }) => id))) {
    if (run.upstream?.some((link) => reached.has(link.run)) || await uses(run, path, units, present)) {
      reached.add(run.id);
    }
  }
  return evidence.runs.filter(({ id }) => reached.has(id));
}

/** The live claims that rest on any of these runs and claims, however indirectly. */
export function claimsRestingOn(evidence: Evidence, ids: Iterable<string>): Claim[] {
  const grounds = new Set(ids);
  const resting = evidence.claims.filter((claim) => {
    const rests = claim.evidence.some(({ run }) => grounds.has(run)) || claim.rests_on.some((id) => grounds.has(id));
    if (rests) grounds.add(claim.id);
    return rests;
  });
  return resting.filter(isLive);
}

/** The live claims that such an edit would put in doubt. */
export async function claimsUsing(evidence: Evidence, path: string, units?: readonly string[]): Promise<Claim[]> {
  const citing = evidence.claims.filter((claim) => claim.evidence.some((citation) => citation.path === path));
  const grounds = [...await runsUsing(evidence, path, units), ...citing].map(({ id }) => id);
  return [...new Set([...citing.filter(isLive), ...claimsRestingOn(evidence, grounds)])];
}
