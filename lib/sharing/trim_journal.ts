// Keeps the journal short. An event is dropped only once the trunk has held its exact line for a month: from then on git's
// history is its second copy, and other branches learn of it from the trunk, as they do of another clone's events.

import { JOURNAL_KEPT_MS, JOURNAL_TRIMMED_BYTES_MIN } from "../base/limits.ts";
import type { Workspace } from "../core/workspace.ts";
import { lastCommitBefore } from "../git/history.ts";
import { listTree, readBlobTexts } from "../git/objects.ts";
import { type Repository, trackedPath } from "../git/repository.ts";
import { trunkRefs } from "../git/unmerged_files.ts";
import { statIfPresent } from "../store/files.ts";
import { idOfLine } from "../store/ledger/event.ts";
import { dropFromJournal, journalPaths, wholeJournal } from "./journal.ts";
import { forgetPlaces } from "./siblings.ts";

/** Holds the commits whose events have been dropped, so that their files are not read again. */
const CACHE = ["journal-trimmed", 1] as const;

const BLOBS_AT_ONCE = 5_000;

export async function trimJournal(workspace: Workspace): Promise<void> {
  const { git, cache } = workspace;
  const sizes = Object.values(journalPaths(workspace)).map((path) => statIfPresent(path)?.size ?? 0);
  if (!git || Math.max(...sizes) < JOURNAL_TRIMMED_BYTES_MIN) return;
  const commits = await oldTrunkCommits(git, workspace.nowMs() - JOURNAL_KEPT_MS);
  const earlier = cache.read<string[]>(...CACHE) ?? [];
  if (commits.every((commit) => earlier.includes(commit))) return;
  const blobs = [...(await ledgerBlobs(workspace, commits)).difference(await ledgerBlobs(workspace, earlier))];
  const inJournal = new Set(wholeJournal(workspace).map(({ line }) => line));
  const committed = new Set<string>();
  for (let at = 0; at < blobs.length; at += BLOBS_AT_ONCE) {
    for (const text of await readBlobTexts(git.top, blobs.slice(at, at + BLOBS_AT_ONCE))) {
      for (const line of text.split(/\r?\n/)) if (inJournal.has(line)) committed.add(line);
    }
  }
  if (committed.size > 0) {
    await dropFromJournal(workspace, committed);
    forgetPlaces(workspace, Array.from(committed, (line) => ({ id: idOfLine(line) })));
  }
  cache.write(...CACHE, commits);
}

/** Where each trunk, here and on the remotes, stood at that time. */
async function oldTrunkCommits(git: Repository, timeMs: number): Promise<string[]> {
  const commits = await Promise.all((await trunkRefs(git)).map((trunk) => lastCommitBefore(git, timeMs, trunk)));
  return [...new Set(commits.filter((commit) => commit !== undefined))];
}

async function ledgerBlobs({ git, ledger }: Workspace, commits: readonly string[]): Promise<Set<string>> {
  const folder = trackedPath(git!, ledger.root);
  const trees = await Promise.all(commits.map((commit) => listTree(git!, `${commit}:${folder}`)));
  return new Set(trees.flat().filter(({ path }) => path.endsWith(".jsonl")).map(({ id }) => id));
}
