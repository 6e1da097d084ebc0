import { CROWDED_FOLDER_ENTRIES_MIN } from "../../base/limits.ts";
import { childOf, extensionOf, parentOf } from "../../base/paths.ts";

function patternFor(path: string): string {
  return childOf(parentOf(path), `*${extensionOf(path)}`);
}

/** Git-ignored files, folders and `dir/*.ext` patterns. */
export class Ignored {
  readonly #entries: Set<string>;
  readonly #folders = new Map<string, string | undefined>();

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

  get isEmpty(): boolean {
    return this.#entries.size === 0;
  }

  /** The entry that covers a path. */
  entryFor(path: string): string | undefined {
    if (this.isEmpty) return undefined;
    const folder = parentOf(path);
    if (folder !== "." && !this.#folders.has(folder)) this.#folders.set(folder, this.entryFor(folder));
    if (this.#folders.get(folder)) return this.#folders.get(folder);
    return [path, patternFor(path)].find((entry) => this.#entries.has(entry));
  }
}
