// Lets a report cover only the content that its author was shown.

import { hashText } from "../../base/hash.ts";
import type { FileChange } from "./scan.ts";

const VERSION_CHARS = 12;

/** Differs as soon as a file joins or leaves these changes, or either side of one has other content. */
export function versionOfChanges(changes: readonly FileChange[]): string {
  const lines = changes.map(({ path, from, before, after }) => JSON.stringify([path, from, before.blob, after.blob]));
  return hashText(lines.sort().join("\n")).slice(0, VERSION_CHARS);
}
