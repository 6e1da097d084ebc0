// The verdict on a citation once a person has vouched for some of the changes under it.

import type { Citation, Claim } from "../claims/claim_record.ts";
import type { Excused, Vouch } from "../claims/vouch_record.ts";
import { recordedHash } from "../inputs/recorded_hash.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { contradiction, laterValue } from "./contradiction.ts";
import type { Change } from "./input_change.ts";
import { comparePin, isPrivateName, pathOfName } from "./pins.ts";
import type { Records } from "./records.ts";
import type { RunJudge } from "./run_judge.ts";
import { inputChanges } from "./same_inputs.ts";
import { type Reason, reason } from "./verdict.ts";

/** Whether a change is of a file's content, which a diff can show. One made during the run, for instance, is not. */
export function isEdit({ isOfContent, unit }: Change): boolean {
  return Boolean(isOfContent) || unit !== null;
}

/** A judge of runs that ignores these changes. It is right only while the pins of their vouch hold. */
export function judgeExcusing(excused: Record<string, Excused>, records: Records): RunJudge {
  return records.runJudge.findingChangesBy(async (run, changesOf) => {
    if (!Object.hasOwn(excused, run.id)) return await changesOf(run);
    const { paths, packages, trees = run.trees } = excused[run.id]!;
    const present = await records.present();
    const files = new Set(paths.map((name) => pathOfName(name, present)));
    const isExcused = (change: Change): boolean =>
      isEdit(change) ? files.has(change.path) : packages.includes(change.message);
    return (await changesOf({ ...run, trees })).filter((change) => !isExcused(change));
  });
}

/** How the pinned files differ from what the person vouched for. */
export async function lapses({ pins, by, excused }: Vouch, records: Records): Promise<Reason[]> {
  const present = await records.present();
  const [origin = ""] = Object.keys(excused);
  const reasons = [];
  for (const [name, pin] of Object.entries(pins)) {
    const outcome = await comparePin(name, pin, present);
    // Reasons are noted in the ledger.
    const path = isPrivateName(name) ? null : name;
    const file = path ?? "a git-ignored file";
    if (outcome === "changed") reasons.push(reason(origin, `${file} is not as it was when ${by} vouched`, { path }));
    if (outcome === "unknown") {
      const message = `${by} vouched for ${file}, which only that clone can compare`;
      reasons.push(reason(origin, message, { status: "unverified", path }));
    }
  }
  return reasons;
}

/** Whether two runs had different versions of a file, or of one function or part of it. */
function surelyDiffer(root: string, runs: [RunRecord, RunRecord], path: string, unit: string | null): boolean {
  const differIn = (aspect: (run: RunRecord) => unknown): boolean => aspect(runs[0]) !== aspect(runs[1]);
  if (!differIn((run) => recordedHash(root, run, path))) return false;
  if (unit === null) return true;
  // Runs hash a function in one of two ways, by whether they read any docstring.
  const isHashedAlike = !differIn((run) => run.code?.[path]?.needed === undefined);
  return isHashedAlike && differIn((run) => (run.code?.[path]?.units ?? run.parts?.[path])?.[unit]);
}

/**
 * Whether a repeat had only such changes as are still in place. That is so on the cited run's inputs, on the present
 * ones, and on any step between; it is not so for an experiment that was undone.
 */
async function liesBetween(run: RunRecord, repeat: RunRecord, { runJudge, session }: Records): Promise<boolean> {
  const isUndone = ({ status, origin, path, unit }: Reason): boolean =>
    status === "stale" && origin === repeat.id && path !== null &&
    surelyDiffer(session.workspace.root, [run, repeat], path, unit);
  return !(await inputChanges(run, repeat, runJudge)).some(isUndone);
}

/** The later runs that failed, or gave a value that the text does not allow. No vouch outweighs them. */
export async function refutations(claim: Claim, citation: Citation, records: Records): Promise<Reason[]> {
  const run = records.history.get(citation.run);
  if (!run) return [];
  const newestBetween = async (repeats: Iterable<RunRecord>): Promise<RunRecord | undefined> => {
    for (const repeat of repeats) if (await liesBetween(run, repeat, records)) return repeat;
  };
  const failed = await newestBetween(records.repeats.failedAfter(run).reverse());
  const failure = failed && contradiction(failed, `failed with exit code ${failed.exit}`, { onSameInputs: false });
  const otherValue = await laterValue(claim, citation, records, newestBetween);
  return [failure, otherValue].filter((found) => found !== undefined);
}
