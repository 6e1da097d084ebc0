import { hashText } from "../../base/hash.ts";
import { HOOK_NOTES_KEPT_MS, STOP_REFUSALS_MAX } from "../../base/limits.ts";
import type { Workspace } from "../../core/workspace.ts";
import type { FileChange } from "../../oversight/changes/scan.ts";
import { makeLocalFolder } from "../../store/cache.ts";
import { listFolder, removeIfPresent, statIfPresent } from "../../store/files.ts";
import { writeAtomic } from "../../store/write_atomic.ts";

interface Notes {
  /** Changes that appeared while the agent was not working. */
  foreign: string[];
  /** The changes when its last turn ended; absent during a turn. */
  atStop?: string[];
  /** What its stop was last refused for, and how often. */
  refused?: { changes: string; times: number };
}

const keyOf = ({ path, after }: FileChange) => `${after.blob} ${path}`;

/** Tells which changes appeared during the turns of one session of an agent. */
export class TurnNotes {
  private readonly folder: string;
  private readonly path: string;
  private notes: Notes | undefined;

  constructor(private readonly workspace: Workspace, sessionKey: string) {
    this.folder = `${workspace.local}/turns`;
    this.path = `${this.folder}/${hashText(sessionKey).slice(0, 24)}.json`;
    try {
      this.notes = JSON.parse(Deno.readTextFileSync(this.path));
    } catch { /* The session is new. */ }
  }

  /**
   * Call at the start of a session or a turn. After an interrupted turn we cannot tell who made the changes, so the
   * notes stay as they are.
   */
  begin(changes: readonly FileChange[]): void {
    if (this.notes && !this.notes.atStop) return;
    if (!this.notes) this.dropOldNotes();
    const own = new Set(this.notes?.atStop).difference(new Set(this.notes?.foreign));
    this.save({ foreign: changes.map(keyOf).filter((key) => !own.has(key)), refused: this.notes?.refused });
  }

  /** At the end of a turn. Gives the changes for which to refuse the stop, if `mayRefuse`. */
  end<Change extends FileChange>(changes: readonly Change[], mayRefuse: boolean): Change[] {
    const { foreign = [], refused } = this.notes ?? {};
    const excused = new Set(foreign);
    const own = changes.filter((change) => !excused.has(keyOf(change)));
    const digest = hashText(own.map(keyOf).sort().join("\n"));
    const times = refused?.changes === digest ? refused.times : 0;
    const refuses = mayRefuse && own.length > 0 && times < STOP_REFUSALS_MAX;
    const counted = { changes: digest, times: times + Number(refuses) };
    // A refused stop does not end the turn: Cursor sends the refusal as a new prompt.
    this.save({ foreign, refused: counted, atStop: refuses ? undefined : changes.map(keyOf) });
    return refuses ? own : [];
  }

  private save(notes: Notes): void {
    makeLocalFolder(this.workspace.local);
    writeAtomic(this.path, JSON.stringify(this.notes = notes), { durable: false });
  }

  private dropOldNotes(): void {
    for (const { name } of listFolder(this.folder)) {
      const path = `${this.folder}/${name}`;
      const ageMs = this.workspace.nowMs() - Number(statIfPresent(path)?.mtime);
      if (ageMs > HOOK_NOTES_KEPT_MS) removeIfPresent(path);
    }
  }
}
