// Opening and hashing thousands of small files takes seconds. So once a folder of the ledger has been checked, its lines
// are copied into one file, which all worktrees of the clone share. A ledger file is named by the hash of its content, so
// the copy is right for any worktree or branch that has a file of that name.

import { hashText } from "../../base/hash.ts";
import type { Cache } from "../cache.ts";

/** The lines of some sound files of one folder, by the files' names. */
export type FolderCopy = Map<string, string[]>;

const VERSION = 1;

const nameOf = (folder: string): string => `ledger/${folder}-${VERSION}.txt`;

/** Empty if there is no copy, or it does not match the hash on its first line. */
export function readFolderCopy(cache: Cache, folder: string): FolderCopy {
  const text = cache.file(nameOf(folder)).read() ?? "";
  const bodyStart = text.indexOf("\n") + 1;
  const body = text.slice(bodyStart);
  const copy: FolderCopy = new Map();
  if (body === "" || text.slice(0, bodyStart) !== `${hashText(body)}\n`) return copy;
  for (const block of body.split("\n\n")) {
    const nameEnd = block.indexOf("\n");
    copy.set(block.slice(0, nameEnd), block.slice(nameEnd + 1).split("\n"));
  }
  return copy;
}

/** Keeps those of `names` that the copy has. Each is written as its name and then its lines, and a blank line parts them. */
export function writeFolderCopy(cache: Cache, folder: string, copy: FolderCopy, names: readonly string[]): void {
  const kept = names.filter((name) => copy.has(name));
  const body = kept.map((name) => `${name}\n${copy.get(name)!.join("\n")}`).join("\n\n");
  cache.file(nameOf(folder)).write(`${hashText(body)}\n${body}`);
}
