// The journal is a copy of every event written in this clone, in one file for each worktree and branch. It lets
// siblings see each other's work before any commit, and lets `recover` restore what git erased.

import { dirname } from "pathe";
import { newId } from "../../base/ids.ts";
import { currentBranch, readGitFile, type Repository } from "../../git/repository.ts";
import { ifPresent, listFolder } from "../../store/files.ts";
import type { SealedEvent } from "../../store/ledger/event.ts";
import type { Workspace } from "../workspace.ts";

export interface JournalFile {
  path: string;
  worktree: string;
  /** Null for work on a detached HEAD. */
  branch: string | null;
}

/** Git reuses the name of a removed worktree, so each gets an id of its own at its first write. */
export function worktreeId({ dir, commonDir }: Pick<Repository, "dir" | "commonDir">): string | undefined {
  return dir === commonDir ? "main" : readGitFile(`${dir}/cockpit-worktree`) || undefined;
}

/** Appends under the worktree's write lock, which makes this process the file's only writer. */
export async function appendToJournal({ git, shared }: Workspace, sealed: readonly SealedEvent[]): Promise<void> {
  if (!git || sealed.length === 0) return;
  try {
    if (!worktreeId(git)) Deno.writeTextFileSync(`${git.dir}/cockpit-worktree`, newId("worktree"));
    const path = `${shared}/journal/${worktreeId(git)}/${encodeURIComponent(await currentBranch(git) ?? "HEAD")}.jsonl`;
    // The leading line break keeps a line torn by a crash from spoiling these.
    const text = `\n${sealed.map(({ line }) => line).join("\n")}\n`;
    const append = () => (Deno.writeTextFileSync(path, text, { append: true }), true);
    if (ifPresent(append)) return;
    Deno.mkdirSync(dirname(path), { recursive: true });
    append();
  } catch {
    // Some agents' shells cannot write under .git. The write is safe in the ledger; only sharing is lost.
  }
}

/** The journal files of every worktree but `except`. */
export function journalFiles({ shared }: Workspace, except?: string): JournalFile[] {
  const worktrees = listFolder(`${shared}/journal`).filter(({ name, isDirectory }) => isDirectory && name !== except);
  return worktrees.flatMap(({ name: worktree }) =>
    listFolder(`${shared}/journal/${worktree}`).filter(({ name }) => name.endsWith(".jsonl")).map(({ name }) => {
      const branch = decodeURIComponent(name.slice(0, -".jsonl".length));
      return { path: `${shared}/journal/${worktree}/${name}`, worktree, branch: branch === "HEAD" ? null : branch };
    })
  );
}

/** The whole lines of a journal file from byte `offset` on, and the offset after them. */
export function readJournal(path: string, offset: number): { lines: string[]; offset: number } {
  using file = Deno.openSync(path);
  const bytes = new Uint8Array(Math.max(0, file.statSync().size - offset));
  file.seekSync(offset, Deno.SeekMode.Start);
  for (let filled = 0; filled < bytes.length;) filled += file.readSync(bytes.subarray(filled)) ?? Infinity;
  const end = bytes.lastIndexOf(10) + 1;
  return { lines: new TextDecoder().decode(bytes.subarray(0, end)).split("\n").filter(Boolean), offset: offset + end };
}
