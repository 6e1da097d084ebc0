import { tryGit } from "../../git/git.ts";
import { currentBranch, readGitFile, type Repository } from "../../git/repository.ts";
import { ifPresent } from "../../store/files.ts";
import { writeAtomic } from "../../store/write_atomic.ts";
import { perWorkspace, type Workspace } from "../workspace.ts";
import { foreignEvents, type UnmergedEvent } from "./foreign.ts";
import { findHolders, type Place } from "./holders.ts";

export type { UnmergedEvent };

/** For events that are no longer where they were written: where they are now, or null if nothing holds them. */
type Moved = Record<string, Place | null>;

/** Sibling worktrees' events that this one has not merged and that something still holds, oldest first. */
export async function unmergedEvents({ workspace }: { workspace: Workspace }): Promise<readonly UnmergedEvent[]> {
  const foreign = foreignEvents(workspace);
  if (foreign.length === 0 || await isLookingBack(workspace)) return [];
  const exists = await placeChecker(workspace.git!);
  let moved = readMoved(workspace);
  const placeOf = ({ id, branch }: UnmergedEvent) => moved[id] === undefined ? `refs/heads/${branch}` : moved[id];
  // A branch that is gone was either dropped, or merged into another that this worktree has yet to merge.
  const homeless = foreign.filter((event) => placeOf(event) !== null && !exists(placeOf(event)!));
  if (homeless.length > 0) moved = await relocate(workspace, homeless, exists);
  // What is missing from this worktree's own branch was undone here.
  const own = `refs/heads/${await currentBranch(workspace.git!)}`;
  return foreign.flatMap((event) => {
    const place = placeOf(event);
    if (place === null || place === own) return [];
    return moved[event.id]
      ? { ...event, branch: place.replace(/^refs\/(heads\/)?/, "").replace(/^(worktrees\/)?(.*)HEAD$/, "$2HEAD") }
      : event;
  });
}

/**
 * Looks whether siblings have undone what they wrote, or brought it back. That takes git, so it is done for the
 * overview and when a task seems taken, not on every call. True if anything was looked for.
 */
export async function checkSiblings(workspace: Workspace): Promise<boolean> {
  const foreign = foreignEvents(workspace);
  if (foreign.length === 0) return false;
  const [moved, exists] = [readMoved(workspace), await placeChecker(workspace.git!)];
  const possible = foreign.filter(({ id, branch }) => moved[id] !== null || exists(`refs/heads/${branch}`));
  if (possible.length > 0) await relocate(workspace, possible, exists);
  return possible.length > 0;
}

/** Forgets where these events were last seen, because they have been put back. */
export function forgetPlaces(workspace: Workspace, ids: readonly string[]): void {
  const gone = new Set(ids);
  saveMoved(workspace, Object.fromEntries(Object.entries(readMoved(workspace)).filter(([id]) => !gone.has(id))));
}

async function relocate(
  workspace: Workspace,
  events: readonly UnmergedEvent[],
  exists: (place: Place) => boolean,
): Promise<Moved> {
  const before = readMoved(workspace);
  const holders = await findHolders(workspace, events);
  // A commit or a stash moves files while we look, so an event is lost only if a second look agrees.
  const missed = events.filter(({ id }) => !holders.has(id) && before[id] !== null);
  if (missed.length > 0) { for (const [id, place] of await findHolders(workspace, missed)) holders.set(id, place); }
  const moved = readMoved(workspace);
  for (const { id, branch } of events) {
    if (holders.has(id) && exists(`refs/heads/${branch}`)) delete moved[id];
    else moved[id] = holders.get(id) ?? null;
  }
  if (JSON.stringify(moved) !== JSON.stringify(before)) saveMoved(workspace, moved);
  return moved;
}

function readMoved({ shared }: Workspace): Moved {
  try {
    return JSON.parse(Deno.readTextFileSync(`${shared}/moved.json`));
  } catch {
    return {};
  }
}

function saveMoved({ shared }: Workspace, moved: Moved): void {
  try {
    writeAtomic(`${shared}/moved.json`, JSON.stringify(moved), { durable: false });
  } catch {
    // Then the next call looks again.
  }
}

async function placeChecker({ top, commonDir }: Repository): Promise<(place: Place) => boolean> {
  const reftable = ifPresent(() => Deno.statSync(`${commonDir}/reftable`));
  let listed = reftable ? (await tryGit(top, ["show-ref"])).text : undefined;
  const known = new Map<Place, boolean>();
  function look(place: Place): boolean {
    if (!(reftable && place.startsWith("refs/")) && isFile(`${commonDir}/${place}`)) return true;
    return (listed ??= `${readGitFile(`${commonDir}/packed-refs`)}\n`).includes(` ${place}\n`);
  }
  return (place) => known.get(place) ?? known.set(place, look(place)).get(place)!;
}

function isFile(path: string): boolean {
  try {
    return Deno.statSync(path).isFile;
  } catch {
    // Also when a branch `a` now stands where the folder of `a/b` was.
    return false;
  }
}

const lookingBack = perWorkspace(() => new Map<string, boolean>());

/** Whether someone checked out an old commit to look at it. One that starts detached, or detaches at a branch, is at work. */
export async function isLookingBack(workspace: Workspace): Promise<boolean> {
  const { git } = workspace;
  if (!git || await currentBranch(git) !== null) return false;
  const [known, head] = [
    lookingBack(workspace),
    `${readGitFile(`${git.dir}/HEAD`)} ${ifPresent(() => Deno.statSync(`${git.dir}/logs/HEAD`).size)}`,
  ];
  if (!known.has(head)) {
    const lastMove = await tryGit(git.top, [
      "log",
      "--walk-reflogs",
      "-1",
      "--no-show-signature",
      "--format=%gs",
      "HEAD",
    ]);
    const target = /^checkout: moving from \S+ to (\S+)/.exec(lastMove.text)?.[1];
    const tips = await tryGit(git.top, [
      "for-each-ref",
      "--points-at=HEAD",
      "--format=%(refname:short)",
      "refs/heads",
      "refs/remotes",
    ]);
    known.set(head, target !== undefined && !["HEAD", ...tips.text.split("\n")].includes(target));
  }
  return known.get(head)!;
}
