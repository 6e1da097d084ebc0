// Where HEAD and branches have been. Git records why a ref moved only in each entry's subject: nothing else tells a
// commit made here from one that a pull brought. Git never translates those words, and parses them itself for `@{-1}`.
// They are read in this file alone, which gives typed values.

import { REFLOG_ENTRIES_MAX } from "../base/limits.ts";
import { statIfPresent } from "../store/files.ts";
import { gitLines, gitValue } from "./git.ts";
import type { Repository } from "./repository.ts";

interface ReflogEntry {
  /** The whole entry as git printed it. */
  line: string;
  commit: string;
  seconds: number;
  subject: string;
}

/** A place in the reflog. Checkouts within one second can leave identical entries, so `copies` counts them. */
export interface ReflogMark {
  entry: string;
  copies: number;
}

/** One movement of HEAD. */
export interface Move {
  kind: "commit" | "merge" | "rebase start" | "rebase finish" | "arrival";
  from: string | null;
  to: string;
  /** It ends a merge, cherry-pick or step of a rebase that had stopped. */
  byHand: boolean;
}

export interface Checkout {
  /** A branch, or whatever else was typed to get there. */
  from: string;
  to: string;
  /** Only the name changed, as with `git checkout -b`. */
  sameCommit: boolean;
}

const BY_HAND = /^(commit \((merge|cherry-pick)\)|(rebase|pull)[^:]* \(continue\)):/;
/** A cherry-pick, or one step of a rebase. */
const COPIES_COMMIT = /^cherry-pick:|^(rebase|pull)[^:]* \((?!start|finish|abort)\w+\):/;
const FAST_FORWARD = /^(merge|pull)\b.*: Fast-forward/;

function parseEntry(line: string): ReflogEntry {
  const [, commit = "", seconds, subject = ""] = /^(\w+) \S*\{(\d+)\} ?(.*)$/s.exec(line) ?? [];
  return { line, commit, seconds: Number(seconds), subject };
}

/** The last `count` movements of a ref, or all of them, oldest first. None if there is no such ref. */
async function readReflog(cwd: string, ref: string, count?: number): Promise<ReflogEntry[]> {
  const format = ["--format=%H %gd %gs", "--date=unix", "--no-show-signature"];
  const lines = await gitLines(cwd, ["log", "--walk-reflogs", ...format, ...count ? [`-n${count}`] : [], ref, "--"]);
  return lines.reverse().map(parseEntry);
}

/** Newest first. */
export async function stashCommits({ top }: Repository): Promise<string[]> {
  return (await readReflog(top, "refs/stash")).map(({ commit }) => commit).reverse();
}

/** The size of HEAD's reflog, which grows with every movement. It is found without starting git. */
export function reflogBytesOf({ dir }: Repository): number | undefined {
  return statIfPresent(`${dir}/logs/HEAD`)?.size;
}

/** The checkouts among the last `count` movements of HEAD, oldest first. */
export async function recentCheckouts({ top }: Repository, count: number): Promise<Checkout[]> {
  const entries = await readReflog(top, "HEAD", count);
  return entries.flatMap(({ commit, subject }, index) => {
    const [, from, to] = /^checkout: moving from (\S+) to (\S+)/.exec(subject) ?? [];
    return from && to ? [{ from, to, sameCommit: entries[index - 1]?.commit === commit }] : [];
  });
}

/** Whether a branch was made here, other than from its namesake on origin, and has not moved since. */
export async function isUnusedBranch(cwd: string, branch: string): Promise<boolean> {
  const [first, second] = await readReflog(cwd, `refs/heads/${branch}`, 2);
  if (!first || second) return false;
  return first.subject.startsWith("branch: Created from ") && !first.subject.endsWith(`origin/${branch}`);
}

function kindOf(subject: string): Move["kind"] {
  if (/^(commit( \((amend|initial)\))?|revert):/.test(subject)) return "commit";
  if (/^(rebase|pull)[^:]* \(start\):/.test(subject)) return "rebase start";
  if (/^(rebase|pull)[^:]* \(finish\):/.test(subject)) return "rebase finish";
  return /^commit \(merge\):|^(merge|pull)\b.*: Merge made by/.test(subject) ? "merge" : "arrival";
}

/** Since a time: the commits that were made in this worktree, and those that a merge, pull or rebase took in. */
export async function commitsSince(
  { top }: Repository,
  timeMs: number,
): Promise<{ made: string[]; takenIn: string[] }> {
  const entries = await readReflog(top, "HEAD", REFLOG_ENTRIES_MAX);
  const made = new Set<string>();
  const takenIn = new Set<string>();
  for (const { commit, subject } of entries.filter(({ seconds }) => seconds >= Math.floor(timeMs / 1000))) {
    const kind = kindOf(subject);
    if (kind === "commit" || COPIES_COMMIT.test(subject)) made.add(commit);
    else if (kind === "rebase start" || FAST_FORWARD.test(subject)) takenIn.add(commit);
    else if (kind === "merge") {
      const otherParent = await gitValue(top, ["rev-parse", "-q", "--verify", `${commit}^2`]);
      if (otherParent) takenIn.add(otherParent);
    }
  }
  return { made: [...made], takenIn: [...takenIn] };
}

/** How HEAD has moved since `mark`, oldest first, and the mark for the present. A null mark is the very start. */
export async function movesSince(
  { top }: Repository,
  mark: ReflogMark | null,
): Promise<{ moves: Move[]; mark: ReflogMark | null }> {
  const entries = await readReflog(top, "HEAD", REFLOG_ENTRIES_MAX);
  const placesOf = (wanted: string): number[] => entries.flatMap(({ line }, index) => line === wanted ? [index] : []);
  let lastSeen = -1;
  if (mark) {
    // `git gc` may have expired the marked entry.
    const markedSeconds = parseEntry(mark.entry).seconds;
    lastSeen = placesOf(mark.entry).at(mark.copies - 1) ??
      entries.findLastIndex(({ seconds }) => seconds < markedSeconds);
  }
  const moves = entries.map(({ commit, subject }, index): Move => ({
    kind: kindOf(subject),
    from: entries[index - 1]?.commit ?? null,
    to: commit,
    byHand: BY_HAND.test(subject),
  }));
  const newest = entries.at(-1)?.line;
  return { moves: moves.slice(lastSeen + 1), mark: newest ? { entry: newest, copies: placesOf(newest).length } : mark };
}
