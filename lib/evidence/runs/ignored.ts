import { CROWDED_FOLDER_ENTRIES_MIN } from "./limits.ts";
import { ancestry, childOf, extensionOf, parentOf } from "./trees.ts";

const patternFor = (path: string) => childOf(parentOf(path), `*${extensionOf(path)}`);

/** Git-ignored files, folders and `dir/*.ext` patterns. */
export class Ignored {
  readonly #entries: Set<string>;

  constructor(entries: Iterable<string> = []) {
    this.#entries = new Set(entries);
  }

  /** Many ignored files of one kind in one folder become one pattern. */
  static compact(paths: string[]): Ignored {
    const groups = [...Map.groupBy(paths, patternFor)];
    return new Ignored(
      groups.flatMap(([pattern, group]) => group.length < CROWDED_FOLDER_ENTRIES_MIN ? group : pattern),
    );
  }

  /** The entry that covers a path. */
  entryFor(path: string): string | undefined {
    if (this.#entries.size === 0) return undefined;
    for (const above of ancestry(path)) {
      if (this.#entries.has(above)) return above;
      if (this.#entries.has(patternFor(above))) return patternFor(above);
    }
  }
}
