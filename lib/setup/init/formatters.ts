// Formatters rewrite Markdown that agents read as data, and fail a project's own check on files that nobody typed.

import { removeValue, setValue, valueAt } from "./json_edit.ts";
import { hashBlock } from "./marked_block.ts";
import type { Wiring } from "./wiring.ts";

const FOLDER = ".context/";
const PURPOSE = "keeps formatters off the board";
const MARKDOWNLINT_SETTINGS = ["ignore", ".json", ".jsonc", ".yaml", ".yml"].map((ending) => `.markdownlint${ending}`);

/** Prettier always gets an ignore file, since editors run it without any settings. The others do if they are set up. */
export function formatterWirings(exists: (path: string) => boolean): Wiring[] {
  return [
    hashBlock(".prettierignore", PURPOSE, [FOLDER]),
    ...MARKDOWNLINT_SETTINGS.some(exists) ? [hashBlock(".markdownlintignore", PURPOSE, [FOLDER])] : [],
    ...["deno.json", "deno.jsonc"].filter(exists).map((path) => excludeList(path, ["fmt", "exclude"])),
    ...["dprint.json", "dprint.jsonc", ".dprint.json", ".dprint.jsonc"].filter(exists)
      .map((path) => excludeList(path, ["excludes"])),
  ];
}

function excludeList(path: string, list: string[]): Wiring {
  function placeIn(text: string): number {
    const patterns = valueAt(text, list);
    return Array.isArray(patterns) ? patterns.indexOf(FOLDER) : -1;
  }
  return {
    path,
    purpose: PURPOSE,
    add: (text) => placeIn(text) === -1 ? setValue(text, [...list, Infinity], FOLDER) : text,
    // The file was there before, so it stays even if nothing is left in it.
    remove: (text) => placeIn(text) === -1 ? text : removeValue(text, [...list, placeIn(text)]) || "{}\n",
  };
}
