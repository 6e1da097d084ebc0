// Under strace a program can neither trace another nor gain privileges. LeakSanitizer, debuggers and sudo then fail.

import { join } from "pathe";
import { needsNoTracer } from "../observe/programs.ts";
import type { Snapshot } from "../record/snapshot.ts";
import { isSameAsPublished, type RunRecord } from "../runs/run_record.ts";

/** The names of a program's libraries and imported symbols lie this close to its start. */
const PROGRAM_START_BYTES = 256 * 1024;
const LEAK_SANITIZER = /lib[al]san\.so|__lsan_/;

/** Whether strace would make this run fail, going by its command or by an earlier run of it. */
export function conflictsWithTrace(
  root: string,
  draft: RunRecord,
  earlier: readonly RunRecord[],
  before: Snapshot,
): boolean {
  if (draft.options?.trace) return false;
  if (earlier.some((run) => run.failedUnderTrace && isSameAsPublished(run, draft))) return true;
  const [program = ""] = draft.command;
  if (needsNoTracer(program)) return true;
  const path = join(draft.folder, program);
  return program.includes("/") && !!before.stats.get(path)?.isFile && hasLeakSanitizer(join(root, path));
}

function hasLeakSanitizer(program: string): boolean {
  try {
    using file = Deno.openSync(program);
    const start = new Uint8Array(PROGRAM_START_BYTES);
    return LEAK_SANITIZER.test(new TextDecoder().decode(start.subarray(0, file.readSync(start) ?? 0)));
  } catch (error) {
    // A program may be executable without being readable.
    if (error instanceof Deno.errors.PermissionDenied) return false;
    throw error;
  }
}
