// What git says of the files in a working tree. Paths are relative to `cwd`; `top` is a folder at or above it.

import { normalize } from "pathe";
import { CockpitError } from "../base/errors.ts";
import { git, gitList, tryGit } from "./git.ts";

/** The ignored files. A folder that is ignored whole is one entry. */
export async function listIgnored(cwd: string, top: string): Promise<string[]> {
  const paths = await gitList(cwd, [
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
    top,
  ]);
  return paths.map((path) => path.replace(/\/$/, ""));
}

/** The tracked files, and the untracked ones that are not ignored. */
export function listUnignored(cwd: string, top: string): Promise<string[]> {
  return gitList(cwd, ["ls-files", "-z", "--cached", "--others", "--exclude-standard", top]);
}

/** Those of `paths` that git tracks. */
export function listTracked(cwd: string, paths: string[]): Promise<string[]> {
  return gitList(cwd, ["ls-files", "-z", "--", ...paths.map((path) => `:(literal)${path}`)]);
}

/** The absolute path of each worktree of the clone. */
export async function listWorktrees(cwd: string): Promise<string[]> {
  const { text } = await tryGit(cwd, ["worktree", "list", "--porcelain"]);
  return Array.from(text.matchAll(/^worktree (.+)/gm), (match) => normalize(match[1]!));
}

/** The name of every file on disk below `folder`, ignored ones too, as bytes: it need not be UTF-8. */
export async function listRawNames(cwd: string, folder: string): Promise<Uint8Array[]> {
  const list = async (...which: string[]): Promise<Set<string>> => {
    const { code, stdout, stderr } = await tryGit(cwd, ["ls-files", "-z", ...which, "--", `:(literal)${folder}`]);
    if (code !== 0) throw new CockpitError("unavailable", `git ls-files failed: ${stderr}`, "Fix what git reports");
    const names = new Set<string>();
    for (let start = 0, end; (end = stdout.indexOf(0, start)) !== -1; start = end + 1) {
      names.add(stdout.subarray(start, end).toHex());
    }
    return names;
  };
  const present = (await list("--cached", "--others")).difference(await list("--deleted"));
  return Array.from(present, (hex) => Uint8Array.fromHex(hex));
}

/** Git's id for the exact content of each file that `listRawNames` gave. */
export async function hashRawNames(cwd: string, names: Uint8Array[]): Promise<string[]> {
  const inOctal = (bytes: Uint8Array): string =>
    Array.from(bytes, (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  // These paths are taken from the top of the repository, wherever git starts.
  const start = inOctal(new TextEncoder().encode(`${cwd}/`));
  const stdin = names.map((name) => `"${start}${inOctal(name)}"\n`).join("");
  return (await git(cwd, ["hash-object", "--no-filters", "--stdin-paths"], { stdin })).split("\n");
}
