// Joins ledger files that no commit holds yet, so that a year of writes is not a file each. The pre-commit hook does so at
// each commit. Where it does not run, every so many writes do. A committed file is never touched: other branches have it.

import { COMMIT_HOOK_TRUSTED_MS } from "../base/limits.ts";
import type { Session } from "../core/session.ts";
import type { Workspace } from "../core/workspace.ts";
import { listUnindexed } from "../git/listings.ts";
import { currentBranch } from "../git/refs.ts";
import { ifPresent } from "../store/files.ts";
import { readJson, writeJsonIfAble } from "../store/json_file.ts";
import type { SealedEvent } from "../store/ledger/event.ts";
import { fileHolding } from "../store/ledger/file_name.ts";
import { filesIn } from "../store/ledger/listing.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { eventsByFile } from "./markdown_state.ts";
import { addToLists, filesOfBranch, filesOfOtherBranches } from "./uncommitted.ts";

export type OpenedFile = { file: string; sealed: SealedEvent[] };

const hookNotePath = ({ shared }: Workspace): string => `${shared}/commit-hook.json`;

/** Hooks are installed in too many ways to be found by looking, so the hook itself says that it runs. */
export function noteCommitHook(workspace: Workspace): void {
  writeJsonIfAble(hookNotePath(workspace), { ranMs: workspace.nowMs() });
}

function hasCommitHook(workspace: Workspace): boolean {
  return workspace.nowMs() - readJson(hookNotePath(workspace), { ranMs: 0 }).ranMs < COMMIT_HOOK_TRUSTED_MS;
}

/** Replaces the files with one. Gives the names of all that changed. Hold the write lock. */
export function joinFiles({ ledger }: Workspace, files: readonly OpenedFile[]): string[] {
  if (files.length === 0) return [];
  const { name: pack, text } = packOf(files);
  // The pack is durable before any file goes, so a crash leaves at worst copies, which readers drop.
  writeAtomic(`${ledger.root}/${pack}`, text);
  const replaced = files.map(({ file }) => file).filter((file) => file !== pack);
  for (const file of replaced) ifPresent(() => Deno.removeSync(`${ledger.root}/${file}`));
  return [pack, ...replaced];
}

function packOf(files: readonly OpenedFile[]): { name: string; text: string } {
  return fileHolding(files.flatMap(({ sealed }) => sealed));
}

/** Joins the recent one-event files that git has not been given, unless the hook will. */
export async function packWithoutHook(session: Session): Promise<void> {
  const { workspace, workspace: { git } } = session;
  if (!git || workspace.home?.settings.isPrivate || hasCommitHook(workspace)) return;
  await session.write(async () => {
    const branch = await currentBranch(git);
    if (branch === null) return;
    const elsewhere = new Set((await filesOfOtherBranches(workspace)).map(({ file }) => file));
    const files = (await looseFiles(workspace)).filter(({ file }) => !elsewhere.has(file));
    const scopes = new Map(filesOfBranch(workspace, branch).map(({ file, scope }) => [file, scope]));
    // A ledger file belongs to its branch, or is committed with a Markdown file. Only files with the same owner are joined.
    const ownerOf = ({ file, sealed }: OpenedFile): string =>
      scopes.get(file) ?? [...eventsByFile(session, sealed.map(({ event }) => event)).keys()].join();
    for (const group of Map.groupBy(files, ownerOf).values()) {
      if (group.length < 2) continue;
      const scope = scopes.get(group[0]!.file);
      if (scope) addToLists(workspace, [{ branch, file: packOf(group).name, scope }]);
      joinFiles(workspace, group);
    }
  }, { admit: false });
}

/** The sound one-event files of the two newest folders that are not in git's index. */
async function looseFiles({ ledger }: Workspace): Promise<OpenedFile[]> {
  const folders = Object.keys(ledger.ownListing).filter((name) => /^\d+$/.test(name)).sort().slice(-2);
  if (folders.length === 0) return [];
  const unindexed = new Set(await listUnindexed(ledger.root, folders));
  return folders.flatMap((folder) => filesIn(ledger.ownListing, folder))
    .filter((file) => unindexed.has(file))
    .map((file) => ({ file, ...ledger.reader.open(file) }))
    .filter(({ sealed, damage }) => sealed.length === 1 && damage.length === 0);
}
