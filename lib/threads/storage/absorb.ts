// Merges that run unattended, and so keep both sides of a conflict. Call them while holding the threads' lock.

import { mergeInto } from "../../sharing/sync/merge_into.ts";
import { mergeThread } from "../merge.ts";

/** Merges another version of a thread into the file at `path`, and gives the file's text afterwards. */
export function absorb(path: string, base: string, theirs: string): string {
  return mergeInto(path, (ours) => mergeThread(base, ours, theirs, { keepAll: true }).text);
}

/** Adds the entries that the file lacks, and changes none that it has. */
export function addMissing(path: string, theirs: string): void {
  absorb(path, theirs, theirs);
}
