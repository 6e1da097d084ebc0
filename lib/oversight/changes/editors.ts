// Which agent edited which file of this worktree, as far as the clients' edit hooks tell. A hook runs before the edit,
// so a note is open at first. When the agent's turn ends, each of its notes is closed with the file's stat.

import { hashText } from "../../base/hash.ts";
import { HOOK_NOTES_KEPT_MS, OPEN_EDIT_NOTE_MS } from "../../base/limits.ts";
import type { Session } from "../../core/session.ts";
import type { Workspace } from "../../core/workspace.ts";
import { makeLocalFolder } from "../../store/cache.ts";
import { listFolder, removeIfPresent, statIfPresent, textOrNothing } from "../../store/files.ts";
import { stampOf } from "../../store/stat_cache.ts";
import { writeAtomic } from "../../store/write_atomic.ts";

export interface EditNote {
  path: string;
  agent: string;
  /** Set for a subagent. */
  parent?: string;
  /** The conversation whose stop hook asks for a report of the edit. */
  conversation: string;
  timeMs: number;
  /** The file's stat when the turn ended. */
  closedOn?: string;
}

const folderOf = ({ local }: Workspace): string => `${local}/editors`;
const digestOf = (text: string): string => hashText(text).slice(0, 16);

/** One file for each path and agent, so that hooks that run at once need no lock. */
function fileOf(workspace: Workspace, { path, agent, conversation }: EditNote): string {
  return `${folderOf(workspace)}/${digestOf(path)}-${digestOf(`${agent}\n${conversation}`)}.json`;
}

function stampNow({ root }: Workspace, path: string): string {
  const stat = statIfPresent(`${root}/${path}`);
  return stat ? stampOf(stat) : "missing";
}

function write(workspace: Workspace, note: EditNote): void {
  try {
    makeLocalFolder(workspace.local);
    writeAtomic(fileOf(workspace, note), JSON.stringify(note), { durable: false });
  } catch {
    // Without the note, the edit counts for whoever was working when it appeared.
  }
}

function read(workspace: Workspace, paths?: readonly string[]): EditNote[] {
  const wanted = paths && new Set(paths.map(digestOf));
  const files = listFolder(folderOf(workspace)).filter(({ name }) => wanted?.has(name.split("-")[0]!) ?? true);
  return files.flatMap(({ name }) => {
    try {
      return [JSON.parse(textOrNothing(`${folderOf(workspace)}/${name}`) ?? "")];
    } catch {
      // Notes are not synced to disk, so a power cut may tear one.
      return [];
    }
  });
}

/** A note stops counting once someone changes the file after that turn, or if the turn never ends. */
function stillHolds(workspace: Workspace, { path, timeMs, closedOn }: EditNote): boolean {
  if (closedOn === undefined) return workspace.nowMs() - timeMs < OPEN_EDIT_NOTE_MS;
  return closedOn === stampNow(workspace, path);
}

export function noteEditor({ workspace, actor }: Session, conversation: string, path: string): void {
  write(workspace, { path, agent: actor.name, parent: actor.parent, conversation, timeMs: workspace.nowMs() });
}

/** Who made the present content of these files; of all files by default. */
export function editorsOf(workspace: Workspace, paths?: readonly string[]): EditNote[] {
  return read(workspace, paths).filter((note) => stillHolds(workspace, note));
}

/** The files that another conversation has edited, and this one has not. */
export function editedByOthers(workspace: Workspace, conversation: string): Set<string> {
  const { own = [], others = [] } = Object.groupBy(
    editorsOf(workspace),
    (note) => note.conversation === conversation ? "own" : "others",
  );
  return new Set(others.map(({ path }) => path)).difference(new Set(own.map(({ path }) => path)));
}

/** Call when a turn ends. It also clears away the notes that no longer count. */
export function closeEditNotes(workspace: Workspace, conversation: string): void {
  for (const note of read(workspace)) {
    if (note.conversation === conversation && note.closedOn === undefined) {
      write(workspace, { ...note, closedOn: stampNow(workspace, note.path) });
    } else if (!stillHolds(workspace, note) || workspace.nowMs() - note.timeMs > HOOK_NOTES_KEPT_MS) {
      removeIfPresent(fileOf(workspace, note));
    }
  }
}
