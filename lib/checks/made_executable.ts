// Linters such as Ruff fail on a file that is executable and has no `#!` line. No observer can tell whether a program
// looked at a mode, so a check rests on the modes of all the source that it read as data.

import { NAMED_INPUTS_MAX } from "../base/limits.ts";
import { isSource } from "../code/language.ts";
import { Ignored } from "../evidence/inputs/ignored.ts";
import { infoOf, keepsFileModes } from "../evidence/inputs/path_kinds.ts";
import type { Present } from "../evidence/inputs/present.ts";
import { countsNamesOnly } from "../evidence/runs/run_record.ts";
import { withoutCoverageReport } from "../evidence/verdicts/cited_coverage.ts";
import { keptMembers } from "../evidence/verdicts/changed_tree.ts";
import { isExecutable } from "../store/files.ts";
import type { CheckRun } from "./runs_of_check.ts";

/** A source file that the run read, and that has become executable since. */
export async function sourceMadeExecutable(
  { record: run, history }: CheckRun,
  present: Present,
): Promise<string | undefined> {
  const { files = {}, trees = [], executable = [] } = withoutCoverageReport(run);
  const isListCut = executable.length === NAMED_INPUTS_MAX;
  if (isListCut || !keepsFileModes(present)) return undefined;
  const ignored = new Ignored(run.ignored);
  const isNewlyExecutable = (path: string): boolean =>
    present.cache.mayBeExecutable(path) && isSource(path) && !executable.includes(path) &&
    !ignored.entryFor(path) && isExecutable(infoOf(path, present));

  await present.hashAll(Object.keys(files));
  let found = Object.keys(files).find(isNewlyExecutable);
  for (const tree of trees.filter(({ select }) => !countsNamesOnly(select))) {
    const members = await keptMembers(tree, { run, present, ignored, history });
    found ??= members.find(([path]) => isNewlyExecutable(path))?.[0];
  }
  return found;
}
