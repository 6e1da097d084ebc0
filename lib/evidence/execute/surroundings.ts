// What a run needs to know besides what its observers tell.

import { normalize } from "pathe";
import type { Workspace } from "../../core/workspace.ts";
import { gitList, tryGit } from "../../git/git.ts";
import { listFolder } from "../../store/files.ts";
import type { Snapshot } from "../record/snapshot.ts";

/** `ignored` is relative to the root; `worktrees` holds the absolute paths of all the others. */
export type GitFacts = { ignored: string[]; worktrees: string[] };

export async function gitFactsOf({ root, git }: Workspace): Promise<GitFacts> {
  if (!git) return { ignored: [], worktrees: [] };
  const ignored = await gitList(root, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  const linked = listFolder(`${git.commonDir}/worktrees`).length > 0;
  const listing = linked ? (await tryGit(root, ["worktree", "list", "--porcelain"])).text : "";
  const worktrees = Array.from(listing.matchAll(/^worktree (.+)/gm), (match) => normalize(match[1]!));
  return {
    ignored: ignored.map((path) => path.replace(/\/$/, "")),
    worktrees: worktrees.filter((it) => it !== git.top),
  };
}

/** `stdin` is a file of the project; `piped` is input from anywhere else; `written` are files that take the output. */
export type Redirections = { stdin?: string; piped?: boolean; written: string[] };

/** What the caller's shell connected to this process, as in `cockpit run … < in.csv > out.txt`. */
export async function redirections({ stats }: Snapshot): Promise<Redirections> {
  const streams = [Deno.stdin, Deno.stdout, Deno.stderr];
  if (streams.every((stream) => stream.isTerminal())) return { written: [] };
  const { fstatSync } = await import("node:fs");
  const [input, ...outputs] = streams.map((_, descriptor) => fstatSync(descriptor));
  const pathOf = (info: typeof input) =>
    info?.isFile() ? stats.keys().find((path) => stats.get(path)!.inode === info.ino) : undefined;
  const stdin = pathOf(input);
  const piped = !stdin && (input!.isFIFO() || input!.isFile());
  return { stdin, piped, written: outputs.flatMap((info) => pathOf(info) ?? []) };
}
