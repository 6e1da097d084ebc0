// strace can double the time of a short run, so a command goes without it once the hooks have proved enough for it.
// A wrong guess costs a second run and never a wrong verdict: see `record/hooks_alone.ts`.

import { CLOCK_SLACK_MS, UNTRACED_RUN_MS_MAX } from "../../base/limits.ts";
import { languageOf } from "../../code/language.ts";
import { textOrNothing } from "../../store/files.ts";
import { readCopy } from "../inputs/copies.ts";
import type { Snapshot } from "../record/snapshot.ts";
import { type RunRecord, succeeded } from "../runs/run_record.ts";
import { recordedHere } from "./invocation.ts";

/** A line of source that may load native code or start a program. */
const MAY_LEAVE_HOOKS = /\b(import|require|subprocess|system|popen|spawn\w*|exec\w*|fork|ctypes|dlopen)\b/i;

/** Whether this run can be expected to do nothing that only strace would see. `earlier` is oldest first. */
export function hooksWillSeeAll(
  root: string,
  draft: RunRecord,
  earlier: readonly RunRecord[],
  before: Snapshot,
): boolean {
  if (draft.options?.trace || draft.options?.noTrace) return false;
  const words = draft.command.join("\0");
  const runs = earlier.filter((run) => run.folder === draft.folder && run.command.join("\0") === words);
  if (runs.some((run) => run.lackedTrace)) return false;
  // A failed run may have stopped short of the part that needs strace.
  const last = runs.findLast(succeeded);
  if (!last?.hooksSawAll || last.durationMs > UNTRACED_RUN_MS_MAX || !recordedHere(root, last.id)) return false;
  const sinceMs = Date.parse(last.startedAt) - CLOCK_SLACK_MS;
  const edited = before.stats.keys().filter((path) => before.stats.get(path)!.changedMs > sinceMs && languageOf(path));
  return !edited.some((path) => newLines(root, path, last).some((line) => MAY_LEAVE_HOOKS.test(line)));
}

/** The lines of a file that the run did not have. Those are all of them, if it did not load the file. */
function newLines(root: string, path: string, run: RunRecord): string[] {
  const hash = run.code?.[path]?.hash ?? run.files?.[path] ?? "";
  const oldLines = new Set(new TextDecoder().decode(readCopy(root, hash)).split("\n"));
  const lines = (textOrNothing(`${root}/${path}`) ?? "").split("\n");
  return lines.filter((line) => !oldLines.has(line));
}
