// How the files on disk and in the index differ from HEAD. Paths start at the root of the worktree.

import { gitList, literal } from "./git.ts";
import { type BlobId, parseBlobId } from "./objects.ts";
import type { Repository } from "./repository.ts";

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

export interface Status {
  /** Null before the first commit. */
  head: string | null;
  dirty: Map<string, Dirty>;
}

const FLAGS = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "-uall", "--ignore-submodules=all"];

/** The files in `folder`, but for those in `except`. With `hookIndex`, "staged" means what the commit in progress will hold. */
export async function readStatus(
  { top }: Repository,
  { folder, except, hookIndex }: { folder: string; except: string; hookIndex: boolean },
): Promise<Status> {
  const args = ["status", ...FLAGS, "--", literal(folder), `:(exclude,literal)${except}`];
  const items = (await gitList(top, args, { hookIndex })).values();
  const dirty = new Map<string, Dirty>();
  const note = (path: string, entry: Dirty): void => {
    // After `git rm --cached`, a file is listed twice: as deleted, then as untracked.
    dirty.set(path, { ...entry, head: dirty.get(path)?.head ?? entry.head });
  };
  let head = null;
  // The fields of each kind of item are listed in git-status(1), under "Porcelain Format Version 2".
  for (const item of items) {
    const fields = item.split(" ");
    const [kind, sides = ""] = fields;
    const pathFrom = (field: number): string => fields.slice(field).join(" ");
    if (kind === "#" && sides === "branch.oid" && fields[2] !== "(initial)") head = fields[2]!;
    else if (kind === "?") note(pathFrom(1), { head: null, staged: null, edited: true });
    else if (kind === "u") {
      const ours = parseBlobId(fields[8]!);
      note(pathFrom(10), { head: ours, staged: ours, edited: true, conflicted: true });
    } else if (kind === "1" || kind === "2") {
      const entry = {
        head: parseBlobId(fields[6]!),
        staged: parseBlobId(fields[7]!),
        edited: sides[1] !== ".",
        gone: sides[1] === "D",
      };
      if (kind === "1") note(pathFrom(8), entry);
      else {
        const from: string = items.next().value!;
        // The new name of a rename in the work tree is only an intent to add, and the old one is still staged.
        const isStaged = sides[0] !== ".";
        note(pathFrom(9), { ...entry, head: null, staged: isStaged ? entry.staged : null, from });
        if (sides.includes("R")) note(from, { ...entry, staged: isStaged ? null : entry.staged, edited: !isStaged });
      }
    }
  }
  return { head, dirty };
}
