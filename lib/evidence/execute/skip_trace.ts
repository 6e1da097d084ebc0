// strace can double the time of a short run, so a command goes without it once the hooks have proved enough for it.
// If such a run leaves the hooks' sight after all, it must be repeated: see `record/hooks_alone.ts`.

import { CLOCK_SLACK_MS, UNTRACED_RUN_MS_MAX } from "../../base/limits.ts";
import { languageOf } from "../../code/language.ts";
import type { Workspace } from "../../core/workspace.ts";
import { textOrNothing } from "../../store/files.ts";
import { CloneKeys } from "../inputs/clone_key.ts";
import { readCopy } from "../inputs/copies.ts";
import type { Snapshot } from "../record/snapshot.ts";
import { endedByItself } from "../runs/endings.ts";
import { isSameAsPublished, type RunRecord, succeeded } from "../runs/run_record.ts";
import { recordedHere, settingsOf } from "./invocation.ts";
import { otherVariable } from "./settings.ts";

/** A line of source that may load native code or start a program. */
const MAY_LEAVE_HOOKS = /\b(import|require|subprocess|system|popen|spawn\w*|exec\w*|fork|ctypes|dlopen)\b/i;
/** A line that names a file, which it may hand to native code that is taken for harmless. */
const NAMES_FILE = /["'`][^"'`\s]*(\/|\.[a-z]\w{0,9}["'`])|(file|path|dir|cert)\w*\s*[=,)]/i;

/** A longer line is generated code, which the patterns would be slow to search. */
const RISKY_LINE_CHARS_MIN = 500;

/** A run that is about to start. `env` holds the variables that it was given with `--env`. */
type Upcoming = { draft: RunRecord; env?: Record<string, string>; before: Snapshot };

/** Whether this run can be expected to do nothing that only strace would see. `earlier` is oldest first. */
export function hooksWillSeeAll(workspace: Workspace, upcoming: Upcoming, earlier: readonly RunRecord[]): boolean {
  const { root } = workspace;
  const { draft, env = {}, before } = upcoming;
  // A rerun must renew its claims at the first attempt.
  if (draft.options?.trace || draft.options?.noTrace || draft.rerunOf) return false;
  const runs = earlier.filter((run) => isSameAsPublished(run, draft));
  // Stopping a run can keep a program's hook from reporting, so after that the next traced run decides.
  if (runs.some((run) => run.lackedTrace && endedByItself(run))) return false;
  // A failed run may have stopped short of the part that needs strace.
  const last = runs.findLast((run) => succeeded(run) || run.lackedTrace);
  if (!last?.hooksSawAll || last.durationMs > UNTRACED_RUN_MS_MAX || !recordedHere(root, last.id)) return false;
  return !hasOtherData(last, before) && !hasOtherVariables(workspace, last, env) && !hasRiskyEdit(root, last, before);
}

/** A config file can switch on code that has never been traced, and a lock file can bring other libraries. */
function hasOtherData({ files, toolchain, outputs, startedAt }: RunRecord, before: Snapshot): boolean {
  const startedMs = Date.parse(startedAt);
  const paths = Object.keys({ ...files, ...toolchain?.lockFiles, ...toolchain?.pins });
  const givenData = paths.filter((path) => !languageOf(path) && !outputs?.[path]);
  return givenData.some((path) => (before.stats.get(path)?.changedMs ?? 0) > startedMs);
}

function hasOtherVariables(workspace: Workspace, last: RunRecord, given: Record<string, string>): boolean {
  const settings = settingsOf(workspace.root, last);
  const differs = (name: string): boolean => (given[name] ?? Deno.env.get(name)) !== settings[name];
  if (Object.keys({ ...settings, ...given }).some(differs)) return true;
  return otherVariable(last, new CloneKeys(workspace)) !== undefined;
}

function hasRiskyEdit(root: string, last: RunRecord, before: Snapshot): boolean {
  const sinceMs = Date.parse(last.startedAt) - CLOCK_SLACK_MS;
  const edited = before.stats.keys().filter((path) => before.stats.get(path)!.changedMs > sinceMs && languageOf(path));
  const isRisky = (line: string): boolean =>
    line.length > RISKY_LINE_CHARS_MIN || MAY_LEAVE_HOOKS.test(line) || NAMES_FILE.test(line);
  return edited.some((path) => newLines(root, path, last).some(isRisky));
}

/** The lines of a file that the run did not have. Those are all of them, if it did not load the file. */
function newLines(root: string, path: string, run: RunRecord): string[] {
  const hash = run.code?.[path]?.hash ?? run.files?.[path] ?? "";
  const oldLines = new Set(new TextDecoder().decode(readCopy(root, hash)).split("\n"));
  const lines = (textOrNothing(`${root}/${path}`) ?? "").split("\n");
  return lines.filter((line) => !oldLines.has(line));
}
