// What commits did to files. Paths start at the root of the worktree.

import { git, tryGit } from "./git.ts";
import type { Repository } from "./repository.ts";

export interface CommittedChange {
  commit: string;
  /** The tip, as it was given, from which git reached the commit. */
  tip: string;
  path: string;
  /** Blob ids; null where the file is missing. */
  before: string | null;
  after: string | null;
}

/** The user's settings must not change what is printed. */
const RAW_LOG = ["log", "--raw", "--root", "--no-abbrev", "--no-renames", "--no-follow", "--no-color", "--no-relative"];
const EVERY_COMMIT = ["--full-history", "--no-show-signature", "--source", "--format=%x01%H %S"];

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
  const blob = (id: string): string | null => /^0+$/.test(id) ? null : id;
  return text.split("\x01").slice(1).flatMap((entry) => {
    const [commit = "", tip = ""] = entry.split("\n", 1)[0]!.split(" ");
    // Modes and then ids, one of each for every parent and last for the commit itself.
    return Array.from(entry.matchAll(/^:+(?:\d{6} )+([0-9a-f ]+) [A-Z]+\t(.*)$/gm), ([, ids, path]) => {
      const blobs = ids!.split(" ");
      return { commit, tip, path: path!, before: blob(blobs[0]!), after: blob(blobs.at(-1)!) };
    });
  });
}

/** The tips of all local branches and stashes, as revisions, and a text that changes when any of them or HEAD does. */
export async function localTips({ top }: Repository): Promise<{ tips: string[]; stamp: string }> {
  const [refs, stashes] = await Promise.all([
    tryGit(top, ["show-ref", "--head", "--heads"]),
    tryGit(top, ["rev-list", "--walk-reflogs", "refs/stash", "--"]),
  ]);
  const branches = Array.from(refs.text.matchAll(/ (refs\/heads\/.*)$/gm), ([, ref]) => ref!);
  return { tips: [...branches, ...stashes.text.split("\n").filter(Boolean)], stamp: refs.text + stashes.text };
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
  const latest = new Map<string, CommittedChange>();
  for (const change of await changesIn(repository, [...tips, "^HEAD"], paths, options)) {
    latest.getOrInsert(`${change.tip} ${change.path}`, change);
  }
  return [...latest.values()].flatMap(({ after, ...change }) => after === null ? [] : [{ ...change, after }]);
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

/** Every line that a commit after `base`, up to HEAD, added to a file, even if a later one took it out again. */
export async function linesAddedSince({ top }: Repository, base: string, path: string): Promise<string[]> {
  const patch = [
    "-p",
    "-U0",
    "--text",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-show-signature",
    "--format=",
  ];
  const { text } = await tryGit(top, ["--literal-pathspecs", "log", ...patch, `${base}..HEAD`, "--", path]);
  return Array.from(text.matchAll(/^\+(.*)$/gm), ([, line]) => line!);
}

export async function isAncestor({ top }: Repository, earlier: string, later: string): Promise<boolean> {
  return (await tryGit(top, ["merge-base", "--is-ancestor", earlier, later])).code === 0;
}

/** The files under a folder in a commit, relative to that folder; none if there is no such commit. */
export async function filesInCommit({ top }: Repository, revision: string, folder: string): Promise<string[]> {
  const { text } = await tryGit(top, ["ls-tree", "-r", "-z", "--name-only", `${revision}:${folder}`]);
  return text.split("\0").filter(Boolean);
}

/** The newest commit of this branch that was certainly made before a moment. Commit times are whole seconds. */
export async function lastCommitBefore(
  { top }: Repository,
  timeMs: number,
): Promise<string | undefined> {
  const before = `--before=${new Date(timeMs - 1000).toISOString().replace(/\.\d+/, "")}`;
  const { text } = await tryGit(top, ["log", "-1", "--first-parent", "--no-show-signature", "--format=%H", before]);
  return text.trim() || undefined;
}
