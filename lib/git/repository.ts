// Reads git's own files where their layout is documented: every call needs these facts, and starting git costs more
// than most calls do.

import { dirname, join, resolve } from "pathe";
import { ifPresent, realPath } from "../store/files.ts";
import { tryGit } from "./git.ts";

export interface Repository {
  /** The root of this worktree. */
  top: string;
  /** This worktree's own git directory. */
  dir: string;
  /** The git directory that all worktrees of the clone share. */
  commonDir: string;
}

export function readGitFile(path: string): string | undefined {
  return ifPresent(() => Deno.readTextFileSync(path))?.trim();
}

/** The repository that holds `folder`, if any. */
export function findRepository(folder: string): Repository | undefined {
  const dotGit = join(folder, ".git");
  const stat = ifPresent(() => Deno.statSync(dotGit));
  const dir = stat?.isFile ? resolve(folder, readGitFile(dotGit)!.replace(/^gitdir:\s*/, "")) : dotGit;
  if (stat && readGitFile(join(dir, "HEAD")) !== undefined) {
    const commonDir = resolve(dir, readGitFile(join(dir, "commondir")) ?? ".");
    return { top: folder, dir: realPath(dir), commonDir: realPath(commonDir) };
  }
  return dirname(folder) === folder ? undefined : findRepository(dirname(folder));
}

/** The checked-out branch, or the one being rebased; null when HEAD is detached. */
export async function currentBranch({ top, dir }: Repository): Promise<string | null> {
  let head = readGitFile(`${dir}/HEAD`)?.replace(/^ref: /, "");
  // A reftable repository keeps a placeholder here.
  if (head === "refs/heads/.invalid") head = (await tryGit(top, ["symbolic-ref", "-q", "HEAD"])).text.trim();
  if (!head?.startsWith("refs/")) {
    head = readGitFile(`${dir}/rebase-merge/head-name`) ?? readGitFile(`${dir}/rebase-apply/head-name`);
  }
  return head?.startsWith("refs/heads/") ? head.slice("refs/heads/".length) : null;
}

/** The full hash of HEAD; null before the first commit. */
export async function currentCommit({ top }: Repository): Promise<string | null> {
  return (await tryGit(top, ["rev-parse", "-q", "--verify", "HEAD"])).text.trim() || null;
}

/** This clone's own `cockpit.*` settings, by lower-case key. A clone never carries them, so they may grant access. */
export async function localSettings(repository: Repository | undefined): Promise<Record<string, string[]>> {
  const settings: Record<string, string[]> = {};
  if (!repository || !/\[\s*cockpit/i.test(readGitFile(`${repository.commonDir}/config`) ?? "")) return settings;
  const { text } = await tryGit(repository.top, ["config", "--local", "-z", "--get-regexp", "^cockpit\\."]);
  for (const entry of text.split("\0").filter(Boolean)) {
    const [key, ...value] = entry.split("\n");
    (settings[key!.slice("cockpit.".length)] ??= []).push(value.join("\n"));
  }
  return settings;
}
