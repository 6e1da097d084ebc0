import { relative } from "pathe";
import type { Workspace } from "../../core/workspace.ts";
import { git, gitList, tryGit } from "../../git/git.ts";
import type { Repository } from "../../git/repository.ts";
import { isSkippedPath } from "../../store/walk_tree.ts";

/** Git's id for a file's content, which is the same under any line-end setting; null where there is no file. */
export type BlobId = string | null;

/** A path that differs between HEAD, the index and the disk. */
export interface Dirty {
  head: BlobId;
  staged: BlobId;
  /** The disk differs from the index, so git has no id for it. */
  edited: boolean;
  /** Git finds no file there, even if a link in place of a folder leads to one. */
  gone?: boolean;
  conflicted?: boolean;
  /** The old name, where git sees a staged rename. */
  from?: string;
}

export type TreeChange = [path: string, before: BlobId, after: BlobId];

const SUBMODULE_MODE = "160000";

function blobId(hex: string): BlobId {
  return /^0+$/.test(hex) ? null : hex;
}

/** What git knows of the workspace's own files, by paths relative to the workspace. */
export class GitView {
  private readonly prefix: string;

  constructor(readonly workspace: Workspace, readonly repository: Repository) {
    this.prefix = repository.top === workspace.root ? "" : `${relative(repository.top, workspace.root)}/`;
  }

  /** With `hookIndex`, "staged" means what the commit in progress will hold. */
  async status({ hookIndex = false } = {}): Promise<{ head: string | null; dirty: Map<string, Dirty> }> {
    const flags = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "-uall", "--ignore-submodules=all"];
    const paths = [`:(literal)${this.prefix || "."}`, `:(exclude,literal)${this.prefix}.context`];
    const items = (await gitList(this.repository.top, ["status", ...flags, "--", ...paths], { hookIndex })).values();
    const dirty = new Map<string, Dirty>();
    const note = (gitPath: string, entry: Dirty) => {
      const path = this.own(gitPath);
      // After `git rm --cached`, a file is listed twice: as deleted, then as untracked.
      if (path) dirty.set(path, { ...entry, head: dirty.get(path)?.head ?? entry.head });
    };
    let head = null;
    for (const item of items) {
      const fields = item.split(" ");
      const [kind, sides = ""] = fields;
      const pathFrom = (field: number) => fields.slice(field).join(" ");
      if (kind === "#" && sides === "branch.oid" && fields[2] !== "(initial)") head = fields[2]!;
      else if (kind === "?") note(pathFrom(1), { head: null, staged: null, edited: true });
      else if (kind === "u") {
        const ours = blobId(fields[8]!);
        note(pathFrom(10), { head: ours, staged: ours, edited: true, conflicted: true });
      } else if (kind === "1" || kind === "2") {
        const entry = {
          head: blobId(fields[6]!),
          staged: blobId(fields[7]!),
          edited: sides[1] !== ".",
          gone: sides[1] === "D",
        };
        if (kind === "1") note(pathFrom(8), entry);
        else {
          const from: string = items.next().value!;
          // The new name of a rename in the work tree is only an intent to add, and the old one is still staged.
          const isStaged = sides[0] !== ".";
          note(pathFrom(9), { ...entry, head: null, staged: isStaged ? entry.staged : null, from: this.own(from) });
          if (sides.includes("R")) note(from, { ...entry, staged: isStaged ? null : entry.staged, edited: !isStaged });
        }
      }
    }
    return { head, dirty };
  }

  /** Every file of a commit; none if git no longer has the commit. */
  async tree(commit: string | null): Promise<Map<string, string>> {
    const listing = commit ? (await tryGit(this.repository.top, ["ls-tree", "-r", "-z", commit])).text : "";
    return new Map(
      listing.split("\0").flatMap((item) => {
        const [, blob, gitPath] = /^\d+ blob (\w+)\t(.*)$/s.exec(item) ?? [];
        const path = gitPath && this.own(gitPath);
        return path ? [[path, blob!] as const] : [];
      }),
    );
  }

  /** What each step from one commit to another changed, in order. A step from null is a first commit. */
  async changes(steps: readonly { from: string | null; to: string }[]): Promise<TreeChange[]> {
    if (steps.length === 0) return [];
    const stdin = steps.map(({ from, to }) => from ? `${to} ${from}\n` : `${to}\n`).join("");
    const args = ["diff-tree", "--stdin", "--root", "--no-commit-id", "--no-renames", "-r", "-z"];
    const { text } = await tryGit(this.repository.top, args, { stdin });
    return text.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/g).flatMap((match): TreeChange[] => {
      const path = match.slice(1, 3).includes(SUBMODULE_MODE) ? undefined : this.own(match[5]!);
      return path ? [[path, blobId(match[3]!), blobId(match[4]!)]] : [];
    }).toArray();
  }

  /** The output of a command that names one commit, or undefined if it finds none. */
  async commit(...args: string[]): Promise<string | undefined> {
    const { code, text } = await tryGit(this.repository.top, args);
    return code === 0 ? text.trim() : undefined;
  }

  /** The ids that these regular files would get if they were added now; undefined for one that git cannot read. */
  async hashFiles(paths: readonly string[]): Promise<(string | undefined)[]> {
    if (paths.length === 0) return [];
    const octal = (char: string) => `\\${char.charCodeAt(0).toString(8).padStart(3, "0")}`;
    const stdin = paths.map((path) => `"${(this.prefix + path).replace(/["\\\n\r]/g, octal)}"\n`).join("");
    const { text } = await tryGit(this.repository.top, ["hash-object", "--stdin-paths"], { stdin });
    const blobs = text.split("\n").filter(Boolean);
    // Git stops at a file that has just gone, as an editor's temporary one does.
    return blobs.length === paths.length
      ? blobs
      : [...blobs, undefined, ...await this.hashFiles(paths.slice(blobs.length + 1))];
  }

  async hashText(text: string): Promise<string> {
    return (await git(this.repository.top, ["hash-object", "--stdin"], { stdin: text })).trim();
  }

  /** The content of those of these blobs that git has, up to a size. */
  async read(blobs: readonly string[], bytesMax: number): Promise<Map<string, Uint8Array<ArrayBuffer>>> {
    // Some ids come from the ledger, which anyone with a branch can write.
    const ask = async (mode: string, ids: readonly string[]) => {
      const stdin = ids.filter((id) => /^[0-9a-f]+$/.test(id)).map((id) => `${id}\n`).join("");
      return stdin ? (await tryGit(this.repository.top, ["cat-file", mode], { stdin })).stdout : new Uint8Array();
    };
    const small = new TextDecoder().decode(await ask("--batch-check", blobs)).split("\n").map((line) => line.split(" "))
      .filter(([, type, size]) => type === "blob" && Number(size) <= bytesMax);
    const output = await ask("--batch", small.map(([id]) => id!));
    let end = -1;
    return new Map(small.map((header) => {
      const start = end + 1 + header.join(" ").length + 1;
      end = start + Number(header[2]);
      return [header[0]!, output.slice(start, end)];
    }));
  }

  /** Undefined for another project's file, a nested repository, a package, a cache or one of cockpit's own. */
  private own(gitPath: string): string | undefined {
    const path = gitPath.slice(this.prefix.length);
    return gitPath.startsWith(this.prefix) && !path.endsWith("/") && !isSkippedPath(path) ? path : undefined;
  }
}

export function gitViewOf(workspace: Workspace): GitView | undefined {
  return workspace.git && new GitView(workspace, workspace.git);
}
