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
  private readonly isOwn = new Map<string, boolean>();

  constructor(private readonly workspace: Workspace, private readonly reader: Speaker) {
    this.path = `${workspace.local}/read/${safeStem(signature(reader.identity).toLowerCase())}.txt`;
    // The file only grows, so its stat always shows a change.
    const stamp = ifPresent(() => stampOf(Deno.statSync(this.path)));
    let known = loaded(workspace).get(this.path);
    if (!known || known.stamp !== stamp) {
      known = { stamp, ids: new Set(stamp && Deno.readTextFileSync(confined(this.path, "read")).split("\n")) };
      loaded(workspace).set(this.path, known);
    }
    this.ids = known.ids;
  }

  isUnread({ id, agent }: Pick<Entry, "id" | "agent">): boolean {
    if (this.ids.has(id)) return false;
    const { identity, registry } = this.reader;
    return !this.isOwn.getOrInsertComputed(agent, () => means(readIdentity(agent, registry.canonical), identity));
  }

  markRead(entries: readonly Entry[]): void {
    const ids = entries.filter((entry) => this.isUnread(entry)).map((entry) => entry.id);
    if (ids.length === 0) return;
    try {
      makeLocalFolder(this.workspace.local);
      Deno.mkdirSync(confined(`${this.workspace.local}/read`, "write"), { recursive: true });
      // One append needs no lock, and its leading line break keeps a torn one from spoiling it.
      Deno.writeTextFileSync(confined(this.path, "write"), `\n${ids.join("\n")}`, { append: true });
    } catch {
      // In a read-only folder the thread can still be read; its entries stay unread.
    }
  }
}
