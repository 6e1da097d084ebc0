// A box ticked by hand leaves no event, and work pulled from another clone is in no journal here. So the state.md of
// each other worktree is read too, or this one would hand out a task that is already finished.

import type { Session } from "../core/session.ts";
import type { Workspace } from "../core/workspace.ts";
import { currentBranch, headStamp } from "../git/refs.ts";
import { type Repository, trackedPath } from "../git/repository.ts";
import { hashesInWorktrees, headRevisionOf, otherWorktrees, readInWorktree } from "../git/worktrees.ts";
import { fetchedStamp } from "../sharing/fetched.ts";
import { ON_OLD_COMMIT } from "../sharing/old_commit.ts";
import { rememberOfSiblings } from "../sharing/sibling_stamps.ts";
import { addTask, type BoardState, type BoardTask, setClosed } from "./board_state.ts";
import { type BranchTicks, ticksOnBranches } from "./branch_ticks.ts";
import { fingerprintOfChange, overruledChanges, withChange } from "./hand_changes.ts";
import { REOPENED_ELSEWHERE } from "./projections.ts";
import { compareSibling, type KnownBoards, NO_NEWS, type SiblingNews } from "./sibling_news.ts";
import { boardPath } from "./starter.ts";

const CACHE_NAME = "sibling-boards";
const CACHE_VERSION = 4;

export interface HandEdits extends SiblingNews {
  branch: string;
}

/** By git directory, with the hash of that worktree's file. */
type ByWorktree = Record<string, HandEdits & { hash: string }>;

interface Stored {
  /** A merge or a checkout here changes what is new there. */
  head: string;
  byWorktree: ByWorktree;
  /** Of the branches, when `ticks` were read. */
  branchesStamp: string;
  ticks: BranchTicks[];
}

const NOTHING_STORED: Stored = { head: "", byWorktree: {}, branchesStamp: "", ticks: [] };

function readStored({ git, cache, home }: Workspace): Stored {
  if (home) return NOTHING_STORED;
  const stored = git && cache.read<Stored>(CACHE_NAME, CACHE_VERSION);
  return stored && stored.head === headStamp(git) ? stored : NOTHING_STORED;
}

/** As `readSiblingFiles` last found them. */
export function handEditsOfSiblings(workspace: Workspace): HandEdits[] {
  const { byWorktree, ticks } = readStored(workspace);
  const all = [...Object.values(byWorktree), ...ticks.map((ticked) => ({ ...NO_NEWS, ...ticked }))];
  return all.filter(({ tasks, changes, notes }) => tasks.length + changes.length + notes.length > 0);
}

/** A task that was reopened here on purpose outweighs what a sibling's file happens to have. */
function countedTasks(session: Session, { tasks }: HandEdits): BoardTask[] {
  const reopened = session.fold(REOPENED_ELSEWHERE);
  return tasks.filter(({ id }) => !reopened.has(id));
}

export function addTypedTasks(session: Session, state: BoardState, all: readonly HandEdits[]): void {
  for (const edits of all) for (const task of countedTasks(session, edits)) addTask(state, task, edits.branch);
}

export function applyHandEdits(session: Session, state: BoardState, all: readonly HandEdits[]): void {
  const { byId } = state;
  const overruled = all.some(({ changes }) => changes.length > 0) ? overruledChanges(session) : new Set();
  for (const edits of all) {
    const { branch, changes, notes: rewritten } = edits;
    for (const task of countedTasks(session, edits)) if (task.completed) setClosed(state, task, branch);
    for (const change of changes) {
      const task = byId.get(change.id);
      if (task && !overruled.has(fingerprintOfChange(change))) byId.set(task.id, withChange(task, change));
    }
    for (const { id, notes } of rewritten) {
      const task = byId.get(id);
      if (!task) continue;
      const others = task.unmerged_notes ?? [];
      const isShown = [task, ...others].some((shown) => shown.notes.includes(notes));
      if (!isShown) byId.set(id, { ...task, unmerged_notes: [...others, { branch, notes }] });
    }
  }
}

/** Reads the files that have changed. */
export async function readSiblingFiles(session: Session, boards: () => KnownBoards): Promise<void> {
  const { workspace } = session;
  const { git, cache } = workspace;
  if (!git || workspace.home) return;
  const before = readStored(workspace);
  const head = before.head || headStamp(git);
  const path = trackedPath(git, boardPath(workspace, "state"));
  const branchesStamp = fetchedStamp(workspace);
  const haveBranchesMoved = branchesStamp !== before.branchesStamp;
  const [byWorktree, ticks] = await Promise.all([
    readWorktrees(session, path, before.byWorktree, boards),
    haveBranchesMoved ? ticksOnBranches(session, path, boards) : before.ticks,
  ]);
  const gist = (all: ByWorktree): string =>
    Object.entries(all).map(([dir, { hash, branch }]) => `${dir} ${hash} ${branch}`).sort().join();
  if (haveBranchesMoved || gist(byWorktree) !== gist(before.byWorktree)) {
    cache.write(CACHE_NAME, CACHE_VERSION, { head, byWorktree, branchesStamp, ticks } satisfies Stored);
  }
}

async function readWorktrees(
  session: Session,
  path: string,
  before: ByWorktree,
  boards: () => KnownBoards,
): Promise<ByWorktree> {
  const git = session.workspace.git!;
  const siblings = otherWorktrees(git);
  if (siblings.length === 0 || await session.fact(ON_OLD_COMMIT)) return {};
  async function readNews(sibling: Repository, branch: string): Promise<SiblingNews> {
    const text = await readInWorktree(sibling, path);
    return compareSibling(session, { revision: headRevisionOf(sibling), branch, path, text }, boards());
  }
  const byWorktree: ByWorktree = {};
  const hashes = await hashesByGitDirectory(session.workspace, siblings, path);
  await Promise.all(siblings.map(async (sibling) => {
    const hash = hashes[sibling.dir];
    if (!hash) return;
    const earlier = before[sibling.dir];
    const branch = await currentBranch(sibling) ?? "HEAD";
    const news = earlier?.hash === hash ? earlier : await readNews(sibling, branch);
    byWorktree[sibling.dir] = { ...news, hash, branch };
  }));
  return byWorktree;
}

function hashesByGitDirectory(
  { git, cache }: Workspace,
  siblings: Repository[],
  path: string,
): Promise<Record<string, string>> {
  const paths = (): string[] => siblings.map(({ top }) => `${top}/${path}`);
  return rememberOfSiblings(cache, { name: "sibling-hashes", paths }, async () => {
    const hashes = await hashesInWorktrees(git!, siblings, path);
    return Object.fromEntries(Array.from(hashes, ([{ dir }, hash]) => [dir, hash]));
  });
}
