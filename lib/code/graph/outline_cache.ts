// The outlines of all files are wanted together, so they are kept in a few files and not in one each. An outline follows
// from a file's bytes alone, so all worktrees share them.

import type { Cache } from "../../store/cache.ts";
import { familyOf, languageOf } from "../language.ts";
import type { Outline } from "./outline.ts";

/** Raise it whenever a grammar or `outlineOf` changes. */
const VERSION = 1;

/** Outlines of other versions that a shard has room for, however few files the project has. */
const SPARE_ENTRIES_MIN = 16;

/** Null for a file that cannot be parsed. */
type Entry = [key: string, outline: Outline | null];

export type SourceFile = { path: string; hash: string };

const keyOf = ({ path, hash }: SourceFile): string => `${hash}.${languageOf(path)}`;

/** There are 16 for each family of languages, so that an edit rewrites a sixteenth. */
const shardOf = ({ path, hash }: SourceFile): string => `graph/${familyOf(path)}-${hash[0]}`;

export class OutlineCache {
  readonly #shards = new Map<string, Map<string, Outline | null>>();
  readonly #changed = new Set<string>();

  constructor(private readonly cache: Cache) {}

  get(file: SourceFile): Outline | null | undefined {
    return this.#shard(shardOf(file)).get(keyOf(file));
  }

  set(file: SourceFile, outline: Outline | null): void {
    this.#shard(shardOf(file)).set(keyOf(file), outline);
    this.#changed.add(shardOf(file));
  }

  /** Keeps the outlines of the `present` files, and as many again of the latest others, for other branches. */
  save(present: readonly SourceFile[]): void {
    if (this.#changed.size === 0) return;
    const inUse = new Set(present.map(keyOf));
    for (const name of this.#changed) {
      const { used = [], spare = [] } = Object.groupBy(this.#shard(name), ([key]) => inUse.has(key) ? "used" : "spare");
      this.cache.write(name, VERSION, [...spare.slice(-Math.max(used.length, SPARE_ENTRIES_MIN)), ...used]);
    }
    this.#changed.clear();
  }

  #shard(name: string): Map<string, Outline | null> {
    return this.#shards.getOrInsertComputed(name, () => new Map(this.cache.read<Entry[]>(name, VERSION)));
  }
}
