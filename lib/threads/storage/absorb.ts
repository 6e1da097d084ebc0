// Merges in which nobody can be asked, so nothing is ever dropped. Call them while holding the threads' lock.

import { WRITE_ATTEMPTS_MAX } from "../../base/limits.ts";
import { readText } from "../../store/text_file.ts";
import { stageFile } from "../../store/write_atomic.ts";
import { mergeThread } from "../merge.ts";
import { readThreadFile } from "./folder.ts";

/** Merges another version of a thread into the file at `path`, and gives the file's text afterwards. */
export function absorb(path: string, base: string, theirs: string): string {
  for (let attempt = 1;; attempt++) {
    const ours = readThreadFile(path)?.text;
    const { text } = mergeThread(base, ours ?? "", theirs, { keepAll: true });
    if (text === ours) return text;
    using staged = stageFile(path, text);
    // An editor takes no lock.
    if (readText(path) !== ours && attempt < WRITE_ATTEMPTS_MAX) continue;
    staged.publish();
    return text;
  }
}

/** Adds the entries that the file lacks, and changes none that it has. */
export function addMissing(path: string, theirs: string): void {
  absorb(path, theirs, theirs);
}
