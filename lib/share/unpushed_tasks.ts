// Compares the tasks with the remote's copy of state.md. The ledger would not tell of an edit by hand.

import { BoardFiles } from "../board/files.ts";
import { parseState, type StateFile } from "../board/format/state_file.ts";
import { taskInFile } from "../board/task.ts";
import type { UnpushedTasks } from "../board/tasks/reach.ts";
import type { BoardHome } from "../core/board_home.ts";
import { perWorkspace, type Workspace } from "../core/workspace.ts";
import { LEASES_FOLDER, ownLeaseFiles, parseLeaseFile, type PublishedLease } from "../sharing/remote_leases.ts";
import { textOrNothing } from "../store/files.ts";
import { readText } from "../store/text_file.ts";
import { mirrorPath } from "./remote_state.ts";

/** The last parse of the remote's copy, which does not change while the remote cannot be reached. */
const parsed = perWorkspace(() => ({} as { pushed?: StateFile }));

function pushedState(workspace: Workspace, home: BoardHome, own: StateFile): StateFile {
  const path = mirrorPath(home, "state.md");
  const memory = parsed(workspace);
  const text = readText(path) ?? "";
  if (text === own.text) memory.pushed = own;
  else if (text !== memory.pushed?.text) memory.pushed = parseState(text, path, own);
  return memory.pushed;
}

function publishedLeases(home: BoardHome): PublishedLease[] {
  const texts = ownLeaseFiles(home).map((name) => textOrNothing(`${home.folder}/${LEASES_FOLDER}/${name}`));
  return texts.flatMap((text) => parseLeaseFile(text)?.leases ?? []);
}

function versionIn(file: StateFile, taskId: string): string | undefined {
  const task = file.byId.get(taskId);
  return task && JSON.stringify(taskInFile(file, task));
}

export function unpushedTasks(workspace: Workspace): UnpushedTasks | undefined {
  const { home } = workspace;
  if (!home?.settings.remote) return undefined;
  const own = new BoardFiles(workspace).state();
  const pushed = pushedState(workspace, home, own);
  const leases = publishedLeases(home);
  return {
    differs: (taskId) => pushed !== own && versionIn(pushed, taskId) !== versionIn(own, taskId),
    lacksLease: (taskId, since) => !leases.some((lease) => lease.task === taskId && lease.since === since),
  };
}
