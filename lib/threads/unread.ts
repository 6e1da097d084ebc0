import { perWorkspace, type Workspace } from "../core/workspace.ts";
import { makeLocalFolder } from "../store/cache.ts";
import { confined, ifPresent } from "../store/files.ts";
import { stampOf } from "../store/stat_cache.ts";
import type { Entry } from "./format/thread.ts";
import { means, readIdentity, signature } from "./identity.ts";
import type { Speaker } from "./speaker.ts";
import { safeStem } from "./topic.ts";

const loaded = perWorkspace(() => new Map<string, { stamp: string | undefined; ids: Set<string> }>());

/** What one reader has read: a file of entry ids. A position would not do, since a merge inserts entries above it. */
export class ReadMarks {
  private readonly path: string;
  private readonly ids: Set<string>;
  /** For each author, whether it is the reader. Nobody's own entries are unread. */
  private readonly isOwn = new Map<string, boolean>();

  constructor(private readonly workspace: Workspace, private readonly reader: Speaker) {
    this.path = `${workspace.local}/read/${safeStem(signature(reader.identity).toLowerCase())}.txt`;
    // The file only grows, so its stat always shows a change.
    const stamp = ifPresent(() => stampOf(Deno.statSync(this.path)));
    let known = loaded(workspace).get(this.path);
    if (!known || known.stamp !== stamp) {
      const lines = stamp === undefined ? [] : Deno.readTextFileSync(confined(this.path, "read")).split("\n");
      known = { stamp, ids: new Set(lines) };
      loaded(workspace).set(this.path, known);
    }
    this.ids = known.ids;
  }

  isUnread({ id, agent }: Pick<Entry, "id" | "agent">): boolean {
    if (this.ids.has(id)) return false;
    const { identity, registry } = this.reader;
    const isOwn = this.isOwn.getOrInsertComputed(agent, () => means(readIdentity(agent, registry.canonical), identity));
    return !isOwn;
  }

  markRead(entries: readonly Entry[]): void {
    const ids = entries.filter((entry) => this.isUnread(entry)).map((entry) => entry.id);
    if (ids.length === 0) return;
    try {
      makeLocalFolder(this.workspace.local);
      Deno.mkdirSync(confined(`${this.workspace.local}/read`, "write"), { recursive: true });
      // One append needs no lock. The line break goes first, in case the last append was cut short.
      Deno.writeTextFileSync(confined(this.path, "write"), `\n${ids.join("\n")}`, { append: true });
    } catch {
      // In a read-only folder the thread can still be read; its entries stay unread.
    }
  }
}
