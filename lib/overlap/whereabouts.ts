// Which agent works in which worktree of this clone. A lease does not say: it names the branch of the moment, and many
// agents make their own branch only afterwards. So each take, and each edit that a hook sees, leaves a note.

import { hashText } from "../base/hash.ts";
import { EDITOR_IDLE_MS } from "../base/limits.ts";
import type { Session } from "../core/session.ts";
import type { Workspace } from "../core/workspace.ts";
import { callerKey, presentUntilMs } from "../sharing/presence.ts";
import { listFolder, removeIfPresent, textOrNothing } from "../store/files.ts";
import { writeAtomic } from "../store/write_atomic.ts";

export interface Whereabouts {
  agent: string;
  /** The git directory of its worktree. */
  dir: string;
  timeMs: number;
  /** Set by a take: the caller's key, as its leases have it, and the task. */
  took?: { key: string; task: string };
}

const folderOf = ({ shared }: Workspace): string => `${shared}/whereabouts`;

function write({ workspace, actor }: Session, name: string, took?: Whereabouts["took"]): void {
  const note: Whereabouts = { agent: actor.name, dir: workspace.git!.dir, timeMs: workspace.nowMs(), took };
  try {
    writeAtomic(`${folderOf(workspace)}/${name}`, JSON.stringify(note), { durable: false });
  } catch {
    // An agent that cannot write to the git directory is not seen by the others, but still hears of them.
  }
}

export function noteTake(session: Session, task: string): void {
  const key = callerKey(session);
  write(session, key, { key, task });
  for (const [path, note] of readNotes(session.workspace)) {
    if (!isLive(session.workspace, note)) removeIfPresent(path);
  }
}

export function noteEdit(session: Session): void {
  write(session, `edit-${hashText(session.workspace.root).slice(0, 16)}`);
}

/** The agents that are still at work, the latest to be noted first. */
export function liveWhereabouts(workspace: Workspace): Whereabouts[] {
  return [...readNotes(workspace).values()].filter((note) => isLive(workspace, note))
    .sort((a, b) => b.timeMs - a.timeMs);
}

/** An agent that took a task stays live after finishing it, for as long as its lease would have lasted. */
function isLive(workspace: Workspace, { took, timeMs }: Whereabouts): boolean {
  if (took) return presentUntilMs(workspace.shared, took.key, workspace.nowMs()) !== undefined;
  return workspace.nowMs() - timeMs < EDITOR_IDLE_MS;
}

/** By path. */
function readNotes(workspace: Workspace): Map<string, Whereabouts> {
  const notes = new Map<string, Whereabouts>();
  for (const { name } of listFolder(folderOf(workspace))) {
    const path = `${folderOf(workspace)}/${name}`;
    try {
      notes.set(path, JSON.parse(textOrNothing(path) ?? ""));
    } catch {
      // Notes are not synced to disk: a power cut that tears one has also ended its agent.
    }
  }
  return notes;
}
