import { hashText } from "../../base/hash.ts";
import { HOOK_NOTES_KEPT_MS, STOP_REFUSALS_MAX } from "../../base/limits.ts";
import type { Workspace } from "../../core/workspace.ts";
import type { FileChange } from "../../oversight/changes/scan.ts";
import { makeLocalFolder } from "../../store/cache.ts";
import { listFolder, removeIfPresent, statIfPresent } from "../../store/files.ts";
import { writeAtomic } from "../../store/write_atomic.ts";
import type { Snapshot } from "./edits.ts";

interface Notes {
  /** Changes that appeared while the agent was not working. */
  foreign: string[];
  /** The changes when its last turn ended; absent during a turn. */
  atStop?: string[];
  /** What its stop was last refused for, and how often. */
  refused?: { changes: string; times: number };
  /** Its stop has been refused during this turn. */
  sentBack?: true;
  /** The worktree when this turn began, where the project lists checks. */
  start?: Snapshot;
}

const keyOf = ({ path, after }: FileChange): string => `${after.blob} ${path}`;

function digestOf(changes: readonly FileChange[]): string {
  return hashText(changes.map(keyOf).sort().join("\n"));
}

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
  begin(changes: readonly FileChange[], start: Snapshot | undefined): void {
    if (this.notes && !this.notes.atStop) return;
    if (!this.notes) this.dropOldNotes();
    const own = new Set(this.notes?.atStop).difference(new Set(this.notes?.foreign));
    this.save({ foreign: changes.map(keyOf).filter((key) => !own.has(key)), refused: this.notes?.refused, start });
  }

  get start(): Snapshot | undefined {
    return this.notes?.start;
  }

  get wasSentBack(): boolean {
    return this.notes?.sentBack ?? false;
  }

  /** Those of these changes that appeared while the agent was working. */
  ownAmong<Change extends FileChange>(changes: readonly Change[]): Change[] {
    const foreign = new Set(this.notes?.foreign);
    return changes.filter((change) => !foreign.has(keyOf(change)));
  }

  /** False once its stop has been refused too often for exactly these changes. */
  mayRefuseFor(changes: readonly FileChange[]): boolean {
    return this.timesRefusedFor(changes) < STOP_REFUSALS_MAX;
  }

  /** A refused stop does not end the turn: Cursor sends the refusal as a new prompt. */
  sendBack(unreported: readonly FileChange[]): void {
    const counted = { changes: digestOf(unreported), times: this.timesRefusedFor(unreported) + 1 };
    const refused = unreported.length > 0 ? counted : this.notes?.refused;
    this.save({ foreign: this.notes?.foreign ?? [], refused, sentBack: true, start: this.start });
  }

  /** `now` serves as the start of the next turn, in case no hook runs when that begins. */
  end(changes: readonly FileChange[], now: Snapshot | undefined): void {
    const { foreign = [], refused } = this.notes ?? {};
    this.save({ foreign, refused, atStop: changes.map(keyOf), start: now });
  }

  private timesRefusedFor(changes: readonly FileChange[]): number {
    const refused = this.notes?.refused;
    return refused?.changes === digestOf(changes) ? refused.times : 0;
  }

  private save(notes: Notes): void {
    makeLocalFolder(this.workspace.local);
    this.notes = notes;
    writeAtomic(this.path, JSON.stringify(notes), { durable: false });
  }

  private dropOldNotes(): void {
    for (const { name } of listFolder(this.folder)) {
      const path = `${this.folder}/${name}`;
      const ageMs = this.workspace.nowMs() - Number(statIfPresent(path)?.mtime);
      if (ageMs > HOOK_NOTES_KEPT_MS) removeIfPresent(path);
    }
  }
}
