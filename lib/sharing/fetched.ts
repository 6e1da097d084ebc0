// The events on other branches that this worktree has not merged: fetched ones, and local ones that no worktree has
// checked out. They count as a sibling's do, so that a task which is done in an open pull request is not handed out again.

import { CockpitError } from "../base/errors.ts";
import { FETCHED_CLOCK_LEAD_MAX } from "../base/limits.ts";
import { kindOfEvent } from "../core/record_kind.ts";
import type { Session } from "../core/session.ts";
import { perWorkspace, type Workspace } from "../core/workspace.ts";
import { currentBranch, headStamp, localTips } from "../git/refs.ts";
import { branchesStamp, remoteBranches, shortBranchName } from "../git/remote_branches.ts";
import type { Repository } from "../git/repository.ts";
import { USUAL_TRUNKS } from "../git/unmerged_files.ts";
import { otherWorktrees } from "../git/worktrees.ts";
import { type LedgerEvent, selects, typeOfLine } from "../store/ledger/event.ts";
import { eventsOnTips } from "./committed_events.ts";
import { discardLog } from "./discards.ts";
import { type Candidate, missingEvents, missingFromClone } from "./missing_events.ts";
import { ON_OLD_COMMIT } from "./old_commit.ts";
import { removalLog } from "./removed.ts";

/** The lines are kept apart from this, since most calls need only to know that they have not changed. */
type Summary = { key: string; count: number };
type Lines = { key: string; tips: string[]; lines: Candidate[] };

const LOCAL = "refs/heads/";
const CACHE_VERSION = 3;
const NOTHING: Summary = { key: "", count: 0 };

/** `lines` are those that this process read. The cache may lack them, as on a full disk. */
const latest = perWorkspace((): { summary: Summary; lines?: Lines } => ({ summary: NOTHING }));

/** Reads the branches again if one of them, or HEAD, has moved. */
export async function followFetched(session: Session): Promise<void> {
  const { workspace, workspace: { git, cache } } = session;
  const known = latest(workspace);
  if (!git) return;
  const key = `${headStamp(git)} ${branchesStamp(git)}`;
  if (known.summary.key !== key) known.summary = cache.read<Summary>("fetched", CACHE_VERSION) ?? NOTHING;
  if (known.summary.key === key) return;
  const tips = await session.fact(ON_OLD_COMMIT) ? [] : await otherBranches(git);
  const lines = await readFetched(session, tips);
  known.summary = { key, count: lines.length };
  known.lines = { key, tips, lines };
  // A summary without its lines would hide them from every later call.
  const isSaved = cache.write("fetched-lines", CACHE_VERSION, known.lines);
  cache.write("fetched", CACHE_VERSION, isSaved ? known.summary : NOTHING);
}

/** Oldest first, each with a `branch` such as `origin/feature`. */
export function fetchedEvents({ workspace }: Session): readonly LedgerEvent[] {
  const { key, count } = latest(workspace).summary;
  return missingEvents(workspace, {
    name: "fetched-events",
    key,
    sizes: { all: count },
    read: () => ({ entries: fetchedLines(workspace).lines, offset: count }),
  });
}

/** Changes whenever one of the branches, or HEAD, has moved. It is empty if they could not be read. */
export function fetchedStamp(workspace: Workspace): string {
  return latest(workspace).summary.key;
}

/** The branches, as full refs. */
export function fetchedTips(workspace: Workspace): string[] {
  return fetchedStamp(workspace) === "" ? [] : fetchedLines(workspace).tips;
}

function fetchedLines(workspace: Workspace): Lines {
  const known = latest(workspace);
  const { summary, lines } = known;
  const found = lines?.key === summary.key ? lines : workspace.cache.read<Lines>("fetched-lines", CACHE_VERSION);
  if (found) return found;
  known.summary = NOTHING;
  workspace.cache.write("fetched", CACHE_VERSION, NOTHING);
  throw new CockpitError("unavailable", "The cache of other branches' records was deleted while in use", "Retry");
}

async function readFetched(session: Session, tips: string[]): Promise<Candidate[]> {
  const { workspace, app } = session;
  const { git, ledger } = workspace;
  const candidates = await eventsOnTips(workspace, tips);
  if (candidates.length === 0) return [];
  const ownBranch = await currentBranch(git!);
  const writtenOn = branchesOfCloneEvents(workspace);
  // In a shallow clone, all that a branch holds looks new, even what HEAD once had and has since removed.
  const removed = new Set([...session.fold(discardLog), ...session.fold(removalLog).map(({ id }) => id)]);
  const [newest] = ledger.newestFirst();
  const clockMax = (newest?.clock ?? 0) + FETCHED_CLOCK_LEAD_MAX;
  return candidates.flatMap(({ id, clock, line, branch: tip }) => {
    const type = typeOfLine(line);
    const kind = kindOfEvent(app.kinds, type);
    if (kind?.scope !== "everyone" || clock > clockMax || removed.has(id)) return [];
    // For events written in this clone, its own leases and journal are more current than a branch: they tell whether a
    // task's holder is still there, and what was undone here.
    if (writtenOn.has(id) && selects(kind.fleeting ?? [], type)) return [];
    const branch = shortBranchName(tip);
    const isCopyOfOwnBranch = !tip.startsWith(LOCAL) && branch.slice(branch.indexOf("/") + 1) === ownBranch;
    return isCopyOfOwnBranch && writtenOn.get(id) === ownBranch ? [] : [{ id, clock, line, branch }];
  });
}

async function otherBranches(git: Repository): Promise<string[]> {
  return (await Promise.all([idleBranches(git), remoteBranches(git)])).flat();
}

/** The local branches that no worktree has checked out, as full refs. Also the trunk, whose old events the journal drops. */
async function idleBranches(git: Repository): Promise<string[]> {
  const branches = await Promise.all([git, ...otherWorktrees(git)].map(currentBranch));
  const [own, ...others] = branches.map((branch) => LOCAL + branch);
  const isWanted = (tip: string): boolean => tip !== own && (USUAL_TRUNKS.includes(tip) || !others.includes(tip));
  return (await localTips(git)).filter((tip) => tip.startsWith(LOCAL) && isWanted(tip));
}

/** By id, the branch on which each event was written in this clone. Only those that this worktree lacks. */
function branchesOfCloneEvents(workspace: Workspace): Map<string, string | undefined> {
  return new Map(missingFromClone(workspace).map(({ id, branch }) => [id, branch]));
}
