// The diffs behind the questions about breaks. They stay in this clone: the ledger is published, and an edit may be
// undone for holding a password.

import { BREAK_DIFFS_MAX } from "../../base/limits.ts";
import type { Session } from "../../core/session.ts";
import type { Workspace } from "../../core/workspace.ts";
import { readCloneFiles, updateCloneFile } from "../../evidence/inputs/clone_files.ts";

const DIFFS_FILE = "break-diffs.json";

type Entry = [decision: string, diff: string];

function parse(text = "[]"): Entry[] {
  try {
    return JSON.parse(text);
  } catch {
    // The questions are then shown without their diffs, as in another clone.
    return [];
  }
}

export function keepDiff(workspace: Workspace, decision: string, diff: string): Promise<void> {
  const withNew = (text?: string): Entry[] => [...parse(text), [decision, diff]];
  return updateCloneFile(workspace, DIFFS_FILE, (text) => JSON.stringify(withNew(text).slice(-BREAK_DIFFS_MAX)));
}

/** By the decision's id. */
export function keptDiffs({ workspace }: Session): Map<string, string> {
  return new Map(readCloneFiles(workspace, DIFFS_FILE).flatMap((text) => parse(text)));
}
