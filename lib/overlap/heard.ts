import { hashText } from "../base/hash.ts";
import { HOOK_NOTES_KEPT_MS } from "../base/limits.ts";
import type { Workspace } from "../core/workspace.ts";
import { makeLocalFolder } from "../store/cache.ts";
import { appendText, listFolder, removeIfPresent, statIfPresent, textOrNothing } from "../store/files.ts";

const digestOf = (fact: string): string => hashText(fact).slice(0, 16);

/** The facts that one agent has been told, or that were checked for it already. Kept as an append-only file of digests. */
export class Heard {
  private readonly folder: string;
  private readonly path: string;
  private readonly digests: Set<string>;

  constructor(private readonly workspace: Workspace, listener: string) {
    this.folder = `${workspace.local}/overlaps`;
    this.path = `${this.folder}/${digestOf(listener)}.txt`;
    this.digests = new Set(textOrNothing(this.path)?.split("\n"));
  }

  has(fact: string): boolean {
    return this.digests.has(digestOf(fact));
  }

  add(facts: readonly string[]): void {
    if (facts.length === 0) return;
    try {
      if (this.digests.size === 0) this.prepareFolder();
      // One append needs no lock, and its leading line break keeps a torn one from spoiling it.
      appendText(this.path, `\n${facts.map(digestOf).join("\n")}`);
      for (const fact of facts) this.digests.add(digestOf(fact));
    } catch {
      // On a read-only disk the warning is repeated, which is better than none.
    }
  }

  private prepareFolder(): void {
    makeLocalFolder(this.workspace.local);
    Deno.mkdirSync(this.folder, { recursive: true });
    for (const { name } of listFolder(this.folder)) {
      const path = `${this.folder}/${name}`;
      if (this.workspace.nowMs() - Number(statIfPresent(path)?.mtime) > HOOK_NOTES_KEPT_MS) removeIfPresent(path);
    }
  }
}
