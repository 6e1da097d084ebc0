import { ancestry, isWithin } from "../../base/paths.ts";

/** The symlinks that a run has made up to some moment. The disk shows only those that were left at its end. */
export class MadeLinks {
  readonly #targets = new Map<string, string>();
  /** Every path that is or once was a link, or a folder above one. Most removals concern no link. */
  readonly #involved = new Set<string>();

  get isEmpty(): boolean {
    return this.#targets.size === 0;
  }

  /** As it was given, so it may be relative to the link's folder. */
  targetOf(path: string): string | undefined {
    return this.#targets.get(path);
  }

  add(path: string, target: string): void {
    this.#targets.set(path, target);
    for (const above of ancestry(path)) this.#involved.add(above);
  }

  /** Forgets the link at this path, or those below it. Tells whether there may have been any. */
  remove(path: string): boolean {
    if (!this.#involved.delete(path)) return false;
    if (this.#targets.delete(path)) return true;
    for (const link of this.#targets.keys()) if (isWithin(path, link)) this.#targets.delete(link);
    return true;
  }
}
