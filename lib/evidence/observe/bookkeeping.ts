// The files that an experiment tracker or a coverage tool used for its own records. The Python hook names them.

import type { Observation } from "./observation.ts";
import { hidesNoReads } from "./programs.ts";

type Use = "read" | "look" | "list";

/** The verbs of the hooks' log by which the program itself uses a path. */
const USES = new Map<string, Use>([
  ...["read", "opened", "compare", "copy", "move"].map((verb) => [verb, "read"] as const),
  ...["look", "glance"].map((verb) => [verb, "look"] as const),
  ...["list", "glob-scan", "collect", "scan", "walk"].map((verb) => [verb, "list"] as const),
]);

export class Bookkeeping {
  readonly #toolPaths = new Set<string>();
  readonly #used = { read: new Set<string>(), look: new Set<string>(), list: new Set<string>() };

  constructor(private readonly observation: Observation) {}

  /** Takes each record of the hooks' log. */
  note(verb: string, absolute: string): void {
    const use = USES.get(verb);
    if (use) this.#used[use].add(absolute);
    else if (verb === "kept") this.#toolPaths.add(absolute);
  }

  /** Drops the reads and looks that strace saw and only such a tool made. Call it once every observer has been read. */
  settle(): void {
    if (this.#toolPaths.size === 0) return;
    const { touches, places, programs, executions } = this.observation;
    // A program without a hook would not have said that it read the same paths.
    if (programs.entries().some(([program, hook]) => !hook && !hidesNoReads(program))) return;
    const resolveAll = (paths: Set<string>): Set<string> =>
      new Set(paths.values().map((it) => places.resolve(it).path));
    const read = resolveAll(this.#used.read);
    const looked = resolveAll(this.#used.look);
    const listed = resolveAll(this.#used.list);
    for (const path of resolveAll(this.#toolPaths)) {
      const touch = touches.get(path);
      if (!touch) continue;
      if (!looked.has(path)) delete touch.looked;
      if (!listed.has(path)) delete touch.listed;
      if (read.has(path) || executions.has(path)) continue;
      delete touch.read;
      delete touch.compared;
      if (touch.wrote) touch.addedTo = true;
    }
  }
}
