// Files that count by what they mean, though they have no functions to follow: parsed data, notebooks and R.

import { extensionOf } from "../../base/paths.ts";
import type { UnitHashes } from "../units.ts";
import type { Layout } from "../usage/layout.ts";

export type Format = "json" | "yaml" | "toml" | "notebook" | "r";

const BY_EXTENSION = new Map<string, Format>([
  ["json", "json"],
  ["yaml", "yaml"],
  ["yml", "yaml"],
  ["toml", "toml"],
  ["ipynb", "notebook"],
  ["r", "r"],
]);

/** The name of the part that is all of a data file or an R script. */
export const WHOLE = "";
/** Stored in place of a hash, for a key that the file lacks. */
export const NO_SUCH_PART = "none";
/** The part of a notebook that says which kernel runs it, and how many code cells it has. */
export const CELL_COUNT = "the list of code cells";

/** The hash of a value and, for a mapping, of each value in it. */
export interface KeyTree {
  hash: string;
  keys?: Record<string, KeyTree>;
}

/** Plain JSON, so that it can be cached by the hash of the file's bytes. */
export interface Parts {
  /** What a run that parsed or executed the whole file rests on. */
  all: UnitHashes;
  /** For data. */
  tree?: KeyTree;
  /** For a notebook whose cells all parse: their code as one file. */
  layout?: Layout;
  /** For R: it may read R files as text, or start a program that does. */
  mayReadSource?: boolean;
}

export function formatOf(path: string): Format | undefined {
  return BY_EXTENSION.get(extensionOf(path).slice(1).toLowerCase());
}

export function isData(path: string): boolean {
  const format = formatOf(path);
  return format === "json" || format === "yaml" || format === "toml";
}

/** A part is a cell of a notebook, or a dotted key of a data file. Undefined if there is no such part. */
export function hashOfPart({ all, tree }: Parts, name: string): string | undefined {
  return Object.hasOwn(all, name) ? all[name] : tree && lookUp(tree, name);
}

/** A key may itself hold dots. */
function lookUp({ keys = {} }: KeyTree, dotted: string): string | undefined {
  if (Object.hasOwn(keys, dotted)) return keys[dotted]!.hash;
  for (const [key, inner] of Object.entries(keys)) {
    const found = dotted.startsWith(`${key}.`) ? lookUp(inner, dotted.slice(key.length + 1)) : undefined;
    if (found) return found;
  }
}
