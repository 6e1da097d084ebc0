import { cutBlock, HASH_MARKERS, putBlock } from "./marked_block.ts";
import { NAME, shellWord } from "./program.ts";
import type { Wiring } from "./wiring.ts";

export const DRIVER_SECTION = `merge.${NAME}`;

/** Names the driver for the files that it understands. In a clone that has not defined it, git merges them as text. */
export const mergeAttributes: Wiring = {
  path: ".context/.gitattributes",
  purpose: "files for the merge driver",
  add(text) {
    const lines = ["/state.md", "/decisions.md", "/threads/*.md"].map((pattern) => `${pattern} merge=${NAME}`);
    return putBlock(text, HASH_MARKERS, lines.join("\n"));
  },
  remove: (text) => cutBlock(text, HASH_MARKERS),
};

/** Git takes a driver that cannot start for a conflict and keeps only our side, so a missing cockpit is planned for. */
export function driverCommand(program: string): string {
  const word = shellWord(program).replaceAll("%", "%%");
  const asText = "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B";
  return `if command -v ${word} >/dev/null 2>&1; then ${word} merge-file %O %A %B %P; else ${asText}; fi`;
}
