// What differs between commits, or between a commit and the disk.

import { COMMITS_COMPARED_MAX } from "../base/limits.ts";
import { gitLines, gitList, tryGit } from "./git.ts";
import { type BlobId, parseBlobId } from "./objects.ts";
import { mergeBase } from "./refs.ts";
import type { Repository } from "./repository.ts";

export type TreeChange = [path: string, before: BlobId, after: BlobId];

export interface ChangeOnDisk {
  path: string;
  /** The path that the file had in the commit, if it was there. */
  formerPath: string | undefined;
  /** Its content changed in place: it was not added, deleted, renamed or turned into a link. */
  isEdit: boolean;
}

const SUBMODULE_MODE = "160000";
/** One entry of `diff-tree -z`: two modes, two ids, a status and the path. */
const RAW_CHANGE = /:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/g;

/** What each step from one commit to another changed, in order. A step from null is a first commit. Paths start at git's root. */
export async function changesBetween(
  { top }: Repository,
  steps: readonly { from: string | null; to: string }[],
): Promise<TreeChange[]> {
  if (steps.length === 0) return [];
  const stdin = steps.map(({ from, to }) => from ? `${to} ${from}\n` : `${to}\n`).join("");
  const args = ["diff-tree", "--stdin", "--root", "--no-commit-id", "--no-renames", "-r", "-z"];
  const { text } = await tryGit(top, args, { stdin });
  const changes: TreeChange[] = [];
  for (const [, modeBefore, modeAfter, before, after, path] of text.matchAll(RAW_CHANGE)) {
    if (modeBefore === SUBMODULE_MODE || modeAfter === SUBMODULE_MODE) continue;
    changes.push([path!, parseBlobId(before!), parseBlobId(after!)]);
  }
  return changes;
}

/** How the tracked files below `cwd` differ from a commit. Paths are relative to `cwd`. */
export async function changesOnDisk(cwd: string, commit: string): Promise<ChangeOnDisk[]> {
  const fields = await gitList(cwd, ["diff", "-z", "--name-status", "--find-renames", "--relative", commit, "--"]);
  const changes: ChangeOnDisk[] = [];
  for (let at = 0; at < fields.length;) {
    const status = fields[at++]!;
    const former = fields[at++]!;
    const path = status.startsWith("R") ? fields[at++]! : former;
    changes.push({ path, formerPath: status === "A" ? undefined : former, isEdit: status === "M" });
  }
  return changes;
}

/**
 * Whether HEAD holds the work of `tip`: as an ancestor, or as the same changes after a squash or a rebase. The folder
 * `except`, at git's root, is left out of that comparison.
 */
export async function isMerged(cwd: string, tip: string, except: string): Promise<boolean> {
  const base = await mergeBase(cwd, tip, "HEAD");
  if (base === undefined) return false;
  if (base.startsWith(tip)) return true;
  const patchIds = async (...command: string[]): Promise<string[]> => {
    const flags = ["--no-ext-diff", "--no-textconv", "-U0"];
    const { stdout } = await tryGit(cwd, [...command, ...flags, "--", `:(top,exclude)${except}`]);
    return (await gitLines(cwd, ["patch-id", "--stable"], { stdin: stdout })).map((line) => line.split(" ")[0]!);
  };
  const landed = new Set(await patchIds("log", "-p", `-${COMMITS_COMPARED_MAX}`, `${base}..HEAD`));
  const squashed = await patchIds("diff", base, tip);
  const rebased = await patchIds("log", "-p", `${base}..${tip}`);
  return [squashed, rebased].some((ids) => ids.length > 0 && ids.every((id) => landed.has(id)));
}

/** Merges three files line by line into `ours`, as git does by default. False if that leaves conflict markers. */
export async function mergeAsText(cwd: string, base: string, ours: string, theirs: string): Promise<boolean> {
  const labels = ["-L", "ours", "-L", "base", "-L", "theirs"];
  return (await tryGit(cwd, ["merge-file", ...labels, "--", ours, base, theirs])).code === 0;
}
