// Finds commits, and what they did to files. Paths start at the root of the worktree, or at `cwd` where that is given.

import { COMMITS_COMPARED_MAX } from "../base/limits.ts";
import { git, gitLines, literal, tryGit } from "./git.ts";
import { type BlobId, parseBlobId } from "./objects.ts";
import type { Repository } from "./repository.ts";

export interface CommittedChange {
  commit: string;
  /** The tip, as it was given, from which git reached the commit. */
  tip: string;
  path: string;
  before: BlobId;
  after: BlobId;
}

/** The user's settings must not change what is printed. */
const RAW_LOG = ["log", "--raw", "--root", "--no-abbrev", "--no-renames", "--no-follow", "--no-color", "--no-relative"];
const EVERY_COMMIT = ["--full-history", "--no-show-signature", "--source", "--format=%x01%H %S"];
/** Modes and then ids, one of each for every parent and last for the commit itself. It takes the first and last id. */
const RAW_CHANGE = /^:+(?:\d{6} )+(\w+) (?:\w+ )*?(\w+) [A-Z]+\t(.*)$/gm;

async function changesIn(
  { top }: Repository,
  revisions: readonly string[],
  paths: readonly string[],
  options: readonly string[],
): Promise<CommittedChange[]> {
  const args = [
    "--literal-pathspecs",
    ...RAW_LOG,
    ...EVERY_COMMIT,
    ...options,
    "--ignore-missing",
    "--stdin",
    "--",
    ...paths,
  ];
  const text = await git(top, args, { stdin: revisions.map((revision) => `${revision}\n`).join("") });
  const changes: CommittedChange[] = [];
  for (const entry of text.split("\x01").slice(1)) {
    const [commit = "", tip = ""] = entry.split("\n", 1)[0]!.split(" ");
    for (const found of entry.matchAll(RAW_CHANGE)) {
      changes.push({ commit, tip, path: found[3]!, before: parseBlobId(found[1]!), after: parseBlobId(found[2]!) });
    }
  }
  return changes;
}

/** For each tip, the last change to each file under `paths` that HEAD does not have. Deleted files are left out. */
export async function unmergedVersions(
  repository: Repository,
  tips: readonly string[],
  paths: readonly string[],
  since?: Date,
): Promise<(CommittedChange & { after: string })[]> {
  if (tips.length === 0) return [];
  const options = ["-c", "--date-order", ...since ? [`--since=${since.toISOString()}`] : []];
  const changes = await changesIn(repository, [...tips, "^HEAD"], paths, options);
  const seenByTip = new Map<string, Set<string>>();
  const noPaths = (): Set<string> => new Set();
  return changes.filter((change): change is CommittedChange & { after: string } => {
    const seen = seenByTip.getOrInsertComputed(change.tip, noPaths);
    if (seen.has(change.path)) return false;
    seen.add(change.path);
    return change.after !== null;
  });
}

/** The files under `path` that commits deleted, merges among them. A revision that starts with "^" ends the search. */
export function deletions(
  repository: Repository,
  revisions: readonly string[],
  path: string,
  since: Date,
): Promise<CommittedChange[]> {
  const options = ["-m", "--diff-filter=D", `--since=${since.toISOString()}`];
  return changesIn(repository, revisions, [path], options);
}

const PATCH_LOG = ["log", "-p", "-U0", "--text", "--no-color", "--no-ext-diff", "--no-textconv", "--no-show-signature"];

function addedLinesIn(patch: string): string[] {
  return Array.from(patch.matchAll(/^\+(.*)$/gm), ([, line]) => line!);
}

/** Every line that a commit after `base`, up to HEAD, added to a file, even if a later one took it out again. */
export async function linesAddedSince({ top }: Repository, base: string, path: string): Promise<string[]> {
  const { text } = await tryGit(top, [...PATCH_LOG, "--format=", `${base}..HEAD`, "--", literal(path)]);
  return addedLinesIn(text);
}

/** The same, for the newest commits that these tips have and HEAD lacks. A commit counts for only one of its tips. */
export async function linesAddedOnTips(
  { top }: Repository,
  tips: readonly string[],
  path: string,
): Promise<Map<string, string[]>> {
  const linesByTip = new Map<string, string[]>();
  if (tips.length === 0) return linesByTip;
  const options = [`-${COMMITS_COMPARED_MAX}`, "--source", "--format=%x01%S", "--ignore-missing", "--stdin"];
  const stdin = [...tips, "^HEAD"].map((revision) => `${revision}\n`).join("");
  const { text } = await tryGit(top, [...PATCH_LOG, ...options, "--", literal(path)], { stdin });
  for (const commit of `\n${text}`.split("\n\x01").slice(1)) {
    const lines = linesByTip.getOrInsert(commit.split("\n", 1)[0]!, []);
    for (const line of addedLinesIn(commit)) lines.push(line);
  }
  return linesByTip;
}

export interface Commit {
  id: string;
  parents: string[];
  authorEmail: string;
  authoredSeconds: number;
  committedSeconds: number;
  subject: string;
}

interface CommitSearch {
  /** As `git log` takes them: "HEAD", "^OLD", "--branches". */
  revisions: readonly string[];
  /** Only the commits that changed one of these. */
  paths?: readonly string[];
  count?: number;
  firstParent?: boolean;
  /** Bounds on the commit time, both included. */
  sinceSeconds?: number;
  untilSeconds?: number;
}

/** Newest first; none if a revision is unknown. */
export async function findCommits(cwd: string, search: CommitSearch): Promise<Commit[]> {
  const { revisions, paths = [], count, firstParent, sinceSeconds, untilSeconds } = search;
  const args = ["log", "--no-show-signature", "--no-follow", "--format=%H%x00%P%x00%ae%x00%at%x00%ct%x00%s"];
  if (count !== undefined) args.push(`-n${count}`);
  if (firstParent) args.push("--first-parent");
  if (sinceSeconds !== undefined) args.push(`--max-age=${sinceSeconds}`);
  if (untilSeconds !== undefined) args.push(`--min-age=${untilSeconds}`);
  return (await gitLines(cwd, [...args, ...revisions, "--", ...paths.map(literal)])).map((line) => {
    const [id = "", parents = "", authorEmail = "", authored, committed, subject = ""] = line.split("\0");
    const times = { authoredSeconds: Number(authored), committedSeconds: Number(committed) };
    return { id, parents: parents.split(" ").filter(Boolean), authorEmail, ...times, subject };
  });
}

/** The newest commit of a branch that was certainly made before a moment. Commit times are whole seconds. */
export async function lastCommitBefore(
  { top }: Repository,
  timeMs: number,
  branch = "HEAD",
): Promise<string | undefined> {
  const untilSeconds = Math.floor(timeMs / 1000) - 1;
  return (await findCommits(top, { revisions: [branch], count: 1, firstParent: true, untilSeconds }))[0]?.id;
}
