// Finds which other worktree, branch or stash still holds an event.

import { hashText } from "../base/hash.ts";
import { Workspace } from "../core/workspace.ts";
import { currentBranch, headStamp, localTips, localTipsStamp } from "../git/refs.ts";
import { remoteBranches, remoteBranchesStamp } from "../git/remote_branches.ts";
import { type Repository, trackedPath } from "../git/repository.ts";
import { grepInWorktree, headRefOf, otherWorktrees } from "../git/worktrees.ts";
import type { LedgerEvent } from "../store/ledger/event.ts";
import { lastClockOfFolder } from "../store/ledger/file_name.ts";
import { visibleEntries } from "../store/walk_tree.ts";
import { eventsOnTips } from "./committed_events.ts";
import { rememberOfSiblings } from "./sibling_stamps.ts";

/** Where something is kept, as a ref: `refs/heads/main`, `refs/stash`, or the `HEAD` of a detached worktree. */
export type Place = string;

const EVENT_START = '"id":"ev-[0-9a-z]+","clock"';

/**
 * The place of each of these events, where there is one. This worktree's own files are left aside. The worktrees on the
 * events' own branches are always searched, and the others only for an event that is `expected` to be somewhere.
 */
export async function findPlaces(
  workspace: Workspace,
  events: readonly LedgerEvent[],
  isExpected: (event: LedgerEvent) => boolean = () => true,
): Promise<Map<string, Place>> {
  const git = workspace.git!;
  const places = new Map<string, Place>();
  const unfound = (): LedgerEvent[] => events.filter(({ id }) => !places.has(id));
  const worktrees = await Promise.all(
    otherWorktrees(git).map(async (worktree) => ({ worktree, branch: await currentBranch(worktree) ?? "" })),
  );
  async function searchCommits(): Promise<void> {
    const tips = { name: "unmerged-commits", stamp: localTipsStamp(git), list: localTips };
    const committed = await eventsInUnmergedCommits(workspace, tips, oldestClockOf(events));
    for (const { id } of unfound()) if (Object.hasOwn(committed, id)) places.set(id, committed[id]!);
  }
  async function searchWorktrees(chosen: typeof worktrees): Promise<void> {
    const wanted = unfound();
    await Promise.all(chosen.map(async ({ worktree, branch }) => {
      const held = await eventsInWorktree(workspace, worktree, wanted);
      for (const { id } of wanted) {
        if (held.has(id)) places.getOrInsert(id, branch ? `refs/heads/${branch}` : headRefOf(worktree));
      }
    }));
  }

  if (events.length > 0) await searchCommits();
  const branches = new Set(unfound().map(({ branch }) => branch));
  await searchWorktrees(worktrees.filter(({ branch }) => branches.has(branch)));
  // Also a second look: a commit or a stash may have moved files during the first.
  if (unfound().some(isExpected)) await searchWorktrees(worktrees);
  if (unfound().some(isExpected)) await searchCommits();
  return places;
}

/** The events that fetched or pushed branches have and HEAD lacks, by id. */
export function eventsOnRemoteBranches(workspace: Workspace): Promise<Record<string, Place>> {
  const tips = { name: "remote-commits", stamp: remoteBranchesStamp(workspace.git!), list: remoteBranches };
  return eventsInUnmergedCommits(workspace, tips, 0);
}

/** The ids of those `wanted` events that the worktree's files hold. */
async function eventsInWorktree(
  { git, ledger, cache }: Workspace,
  worktree: Repository,
  wanted: readonly LedgerEvent[],
): Promise<Set<string>> {
  const [folder, noticed] = [trackedPath(git!, ledger.root), trackedPath(git!, ledger.noticed)];
  const ids = wanted.map(({ id }) => id);
  const oldest = oldestClockOf(wanted);
  const isTooOld = (name: string): boolean => lastClockOfFolder(name) < oldest;
  // A ledger file is named after its content, so the stat of its folder shows any change.
  function paths(): string[] {
    const names = visibleEntries(`${worktree.top}/${folder}`).map(({ name }) => name);
    const recent = names.filter((name) => !isTooOld(name)).map((name) => `${folder}/${name}`);
    return [folder, noticed, ...recent].map((path) => `${worktree.top}/${path}`);
  }
  async function search(): Promise<string[]> {
    const skipped = Object.keys(ledger.listing).filter(isTooOld).map((name) => `:!${folder}/${name}`);
    const matches = await grepInWorktree(worktree, EVENT_START, [folder, noticed, ...skipped]);
    const held = new Set(matches.map((match) => match.split('"')[3]!));
    return ids.filter((id) => held.has(id));
  }
  const name = `sibling-ledgers/${hashText(worktree.dir).slice(0, 12)}`;
  return new Set(await rememberOfSiblings(cache, { name, paths, key: hashText(ids.join()) }, search));
}

function oldestClockOf(events: readonly LedgerEvent[]): number {
  return events.reduce((least, { clock }) => Math.min(least, clock), Infinity);
}

/** Some branches or stashes. `name` is that of their cache entry, and `stamp` changes when one of them moves. */
type Tips = { name: string; stamp: string; list(git: Repository): Promise<string[]> };

type Searched = { key: string; clockMin: number; places: Record<string, Place> };

const CACHE_VERSION = 3;

/** The places of at least the events from `clockMin` on. Git is asked again only when a tip, or HEAD, has moved. */
async function eventsInUnmergedCommits(
  workspace: Workspace,
  tips: Tips,
  clockMin: number,
): Promise<Record<string, Place>> {
  const { git, cache } = workspace;
  const key = `${headStamp(git!)} ${tips.stamp}`;
  const known = cache.read<Searched>(tips.name, CACHE_VERSION);
  if (known?.key === key && known.clockMin <= clockMin) return known.places;
  const places: Record<string, Place> = {};
  for (const { id, branch: tip } of await eventsOnTips(workspace, await tips.list(git!), clockMin)) {
    places[id] ??= tip.startsWith("refs/") ? tip : "refs/stash";
  }
  cache.write(tips.name, CACHE_VERSION, { key, clockMin, places } satisfies Searched);
  return places;
}
