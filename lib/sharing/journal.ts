// The journal is a copy of the events written in this clone, each line led by its worktree and branch. It lets
// siblings see each other's work before any commit, and lets `recover` restore what git erased. `trim_journal.ts` says
// which it can forget.

import { newId } from "../base/ids.ts";
import type { Workspace } from "../core/workspace.ts";
import { currentBranch } from "../git/refs.ts";
import { readGitFile, type Repository } from "../git/repository.ts";
import { appendText, ifPresent } from "../store/files.ts";
import type { SealedEvent } from "../store/ledger/event.ts";
import { withLock } from "../store/lock.ts";
import { writeAtomic } from "../store/write_atomic.ts";

export interface JournalEntry {
  worktree: string;
  /** Empty for work on a detached HEAD. */
  branch: string;
  id: string;
  clock: number;
  /** The event as the ledger has it, not yet checked against its hash. */
  line: string;
}

/** Git reuses the name of a removed worktree, so each gets an id of its own at its first write. */
export function worktreeId({ dir, commonDir }: Repository): string | undefined {
  return dir === commonDir ? "main" : readGitFile(`${dir}/cockpit-worktree`) || undefined;
}

/** Two files, so that a clone with no other worktree has nothing to read. */
export function journalPaths({ shared }: Workspace): { main: string; linked: string } {
  return { main: `${shared}/journal-main.log`, linked: `${shared}/journal-linked.log` };
}

/** Keeps an append from going to a file that is being replaced. */
const lockPath = ({ shared }: Workspace): string => `${shared}/journal.lock`;

export async function appendToJournal(workspace: Workspace, sealed: readonly SealedEvent[]): Promise<void> {
  const { git } = workspace;
  if (!git || sealed.length === 0) return;
  try {
    if (!worktreeId(git)) Deno.writeTextFileSync(`${git.dir}/cockpit-worktree`, newId("worktree"));
    const worktree = worktreeId(git);
    const branch = await currentBranch(git) ?? "";
    const path = journalPaths(workspace)[worktree === "main" ? "main" : "linked"];
    // The leading line break keeps a line torn by a crash from spoiling it.
    const text = `\n${sealed.map(({ line }) => `${worktree}\t${branch}\t${line}\n`).join("")}`;
    await withLock(lockPath(workspace), () => appendText(path, text));
  } catch {
    // Some agents' shells cannot write under .git. The write is safe in the ledger; only sharing is lost.
  }
}

/** Rewrites the journal without the entries that hold one of these events' lines. */
export function dropFromJournal(workspace: Workspace, lines: ReadonlySet<string>): Promise<void> {
  const isKept = (entry: string): boolean => entry !== "" && !lines.has(entry.slice(entry.lastIndexOf("\t") + 1));
  return withLock(lockPath(workspace), () => {
    for (const path of Object.values(journalPaths(workspace))) {
      const entries = ifPresent(() => Deno.readTextFileSync(path))?.split("\n");
      if (entries) writeAtomic(path, entries.filter(isKept).map((entry) => `${entry}\n`).join(""));
    }
  });
}

const LINE_FEED = 0x0a;
const ENTRY = /^([\w-]+)\t([^\t\n]*)\t(\{"v":\d+,"id":"([\w-]+)","clock":(\d+),[^\n]*)/gm;

/** The whole entries of a journal file from byte `offset` on, and the offset after them. */
export function readJournal(path: string, offset = 0): { entries: JournalEntry[]; offset: number } {
  using file = ifPresent(() => Deno.openSync(path));
  if (!file) return { entries: [], offset };
  const bytes = new Uint8Array(Math.max(0, file.statSync().size - offset));
  file.seekSync(offset, Deno.SeekMode.Start);
  for (let filled = 0; filled < bytes.length;) {
    const count = file.readSync(bytes.subarray(filled));
    if (count === null) break;
    filled += count;
  }
  // Another process may be in the middle of the last line.
  const end = bytes.lastIndexOf(LINE_FEED) + 1;
  const entries = Array.from(
    new TextDecoder().decode(bytes.subarray(0, end)).matchAll(ENTRY),
    ([, worktree, branch, line, id, clock]) => (
      { worktree: worktree!, branch: branch!, id: id!, clock: Number(clock), line: line! }
    ),
  );
  return { entries, offset: offset + end };
}

export function wholeJournal(workspace: Workspace): JournalEntry[] {
  return Object.values(journalPaths(workspace)).flatMap((path) => readJournal(path).entries);
}
