// How a worktree's baseline is stored. `baseline.ts` says what it is, and keeps it up to date.

import { relative } from "pathe";
import { hashText } from "../../base/hash.ts";
import type { Workspace } from "../../core/workspace.ts";
import type { ReflogMark } from "../../git/reflog.ts";
import { makeLocalFolder } from "../../store/cache.ts";
import { statIfPresent } from "../../store/files.ts";
import { writeAtomic } from "../../store/write_atomic.ts";
import type { Found } from "./accepted_versions.ts";
import type { CommittedEdit, Rebase } from "./unreported_commits.ts";

export interface Baseline {
  /** The commit for which `inHead` holds. */
  head: string | null;
  /** How far the reflog has been read. */
  mark: ReflogMark | null;
  /** The size of the reflog, which grows even when HEAD moves and then returns to the same commit. */
  reflogBytes?: number;
  rebase: Rebase | null;
  /** By path, the content that was accepted without a report. */
  found: Map<string, Found>;
  /** By path, each content that this worktree committed without a report. */
  committedEdits: Map<string, CommittedEdit[]>;
  /** The committed edits whose content is in HEAD now. */
  inHead: Map<string, CommittedEdit>;
  /** The latest edits in HEAD that needed no report, kept for whoever gives one anyway. */
  harmless: Map<string, CommittedEdit>;
}

const FORMAT = 1;

function pathOf({ local }: Workspace): string {
  return `${local}/baseline.json`;
}

/** A second copy in the git directory, because `git clean -x` deletes the first and would hide unreported commits. */
function backupPathOf({ git, root }: Workspace): string {
  return `${git!.dir}/cockpit-baseline-${hashText(relative(git!.top, root)).slice(0, 12)}.json`;
}

/** Whether it is time to start one: there is a repository and a board, and no baseline. */
export function lacksBaseline(workspace: Workspace): boolean {
  return Boolean(workspace.git && !statIfPresent(pathOf(workspace)) && statIfPresent(workspace.context));
}

export function loadBaseline(workspace: Workspace): Baseline | undefined {
  return read(pathOf(workspace)) ?? restoreBackup(workspace);
}

function restoreBackup(workspace: Workspace): Baseline | undefined {
  const savedAt = statIfPresent(backupPathOf(workspace))?.mtime;
  const installedAt = statIfPresent(workspace.context)?.birthtime;
  // A backup older than `.context/` was left by an earlier installation, so it is ignored.
  if (!savedAt || (installedAt && savedAt < installedAt)) return undefined;
  const backup = read(backupPathOf(workspace));
  if (backup) saveBaseline(workspace, backup);
  return backup;
}

function read(path: string): Baseline | undefined {
  try {
    const { v, found, debts, owed, harmless, ...rest } = JSON.parse(Deno.readTextFileSync(path));
    if (v !== FORMAT) return undefined;
    return {
      ...rest,
      found: new Map(found),
      committedEdits: new Map(debts),
      inHead: new Map(owed),
      harmless: new Map(harmless),
    };
  } catch {
    return undefined;
  }
}

export function saveBaseline(workspace: Workspace, baseline: Baseline): void {
  try {
    makeLocalFolder(workspace.local);
    const { committedEdits, inHead, ...rest } = baseline;
    // Under the names that format 1 gave them.
    const stored = { v: FORMAT, ...rest, debts: committedEdits, owed: inHead };
    const text = JSON.stringify(stored, (_, value) => value instanceof Map ? [...value] : value);
    writeAtomic(pathOf(workspace), text);
    writeAtomic(backupPathOf(workspace), text, { durable: false });
  } catch {
    // On a read-only disk, each call works the same out again from the reflog.
  }
}
