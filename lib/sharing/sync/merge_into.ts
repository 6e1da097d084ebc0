import { WRITE_ATTEMPTS_MAX } from "../../base/limits.ts";
import { readText } from "../../store/text_file.ts";
import { stageFile } from "../../store/write_atomic.ts";

/** Replaces a file with what `merge` makes of its text, and gives that. A missing file reads as empty. */
export function mergeInto(path: string, merge: (text: string) => string): string {
  for (let attempt = 1;; attempt++) {
    const before = readText(path);
    const text = merge(before ?? "");
    if (text === before) return text;
    using staged = stageFile(path, text);
    // An editor takes no lock.
    if (readText(path) !== before && attempt < WRITE_ATTEMPTS_MAX) continue;
    staged.publish();
    return text;
  }
}
