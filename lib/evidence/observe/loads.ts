import { basename } from "pathe";
import type { Places } from "./places.ts";

/** What this needs of an observation. */
type Files = {
  places: Places;
  touches: ReadonlyMap<string, { read?: "code" | "data" }>;
  read(path: string, as: "code"): unknown;
};

/** How often a data file or notebook was opened, and how often that was only to parse or execute it. */
type Parsing = { opened: number; parsed: number; keys: Set<string> };

/** What the hooks said of how code and data were loaded. Paths are the repository's. */
export class Loads {
  /** Something printed help or read docstrings. */
  readsProse = false;
  /** For each file, its size and time whenever a hook saw it loaded. */
  readonly versions = new Map<string, Set<string>>();
  readonly #parsings = new Map<string, Parsing>();
  /** As an interpreter was given them: a path, or a module after `-m`. */
  readonly #scripts = new Set<string>();
  #openedMany = false;

  constructor(private readonly observation: Files) {}

  /** Takes one record of the hooks' log. */
  note(verb: string, [path = "", second = "", third = "", fourth = ""]: string[]): void {
    if (verb === "prose") this.readsProse = true;
    else if (verb === "start") this.#scripts.add(fourth.replaceAll("\\", "/"));
    else if (verb === "opened-many") this.#openedMany = true;
    else if (verb === "version") this.#noteVersion(path, second);
    else if (verb === "opened") {
      this.observation.read(path, "code");
      this.#parsingOf(path).opened++;
    } else if (verb === "parsed") {
      const parsing = this.#parsingOf(path);
      parsing.parsed++;
      parsing.keys.add(second);
      this.#noteVersion(path, third);
    }
  }

  /** For a file that was only parsed, the keys that were used. "" means all of it. */
  keysParsed(path: string): string[] | undefined {
    const { opened = 0, parsed = 0, keys = [] } = this.#parsings.get(path) ?? {};
    const isOnlyParsed = parsed > 0 && parsed >= opened && this.observation.touches.get(path)?.read === "code";
    return isOnlyParsed && !this.#openedMany ? [...keys].sort() : undefined;
  }

  /** Whether an interpreter was started on this file. The script's own folder is not known, so its name decides. */
  isMain(path: string): boolean {
    const asModule = `/${path}`.replace(/(\/__main__)?\.py$/, "").replaceAll("/", ".");
    return this.#scripts.values().some((script) =>
      script !== "" && (basename(script) === basename(path) || asModule.endsWith(`.${script}`))
    );
  }

  #parsingOf(absolute: string): Parsing {
    const { path } = this.observation.places.resolve(absolute);
    return this.#parsings.getOrInsertComputed(path, () => ({ opened: 0, parsed: 0, keys: new Set() }));
  }

  #noteVersion(absolute: string, version: string): void {
    this.versions.getOrInsert(this.observation.places.resolve(absolute).path, new Set()).add(version);
  }
}
