// Formatters rewrite Markdown that agents read as data, and fail a project's own check on files that nobody typed.

import { removeValue, setValue, valueAt } from "./json_edit.ts";
import { hashBlock } from "./marked_block.ts";
import type { Wiring } from "./wiring.ts";

const FOLDER = ".context/";
const PURPOSE = "keeps formatters off the board";
const MARKDOWNLINT_SETTINGS = ["ignore", ".json", ".jsonc", ".yaml", ".yml"].map((ending) => `.markdownlint${ending}`);
const BIOME_SKIPS_FOLDER = '{ "root": false, "files": { "includes": ["!**"] } }';
const BIOME_1_SCHEMA = /biomejs\.dev\/schemas\/1\./;

/** Prettier always gets an ignore file, since editors run it without any settings. The others do if they are set up. */
export function formatterWirings(exists: (path: string) => boolean): Wiring[] {
  return [
    hashBlock(".prettierignore", PURPOSE, [FOLDER]),
    ...MARKDOWNLINT_SETTINGS.some(exists) ? [hashBlock(".markdownlintignore", PURPOSE, [FOLDER])] : [],
    ...["deno.json", "deno.jsonc"].filter(exists).map((path) => excludeList(path, ["fmt", "exclude"])),
    ...["dprint.json", "dprint.jsonc", ".dprint.json", ".dprint.jsonc"].filter(exists)
      .map((path) => excludeList(path, ["excludes"])),
    ...["biome.json", "biome.jsonc"].filter(exists).slice(0, 1).flatMap(biomeWirings),
  ];
}

/** Version 2 takes settings from each folder. Version 1 has only the root's, under a key that version 2 refuses. */
function biomeWirings(rootSettings: string): Wiring[] {
  const ofFolder: Wiring = {
    path: `${FOLDER}biome.json`,
    purpose: PURPOSE,
    add: (text) => text || `${BIOME_SKIPS_FOLDER}\n`,
    remove: (text) => text.trim() === BIOME_SKIPS_FOLDER ? "" : text,
  };
  const ofRoot = excludeList(rootSettings, ["files", "ignore"]);
  return [ofFolder, { ...ofRoot, add: (text) => BIOME_1_SCHEMA.test(text) ? ofRoot.add(text) : text }];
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
