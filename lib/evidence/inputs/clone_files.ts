// Small files that all worktrees of a clone share, and that never leave it.

import type { Workspace } from "../../core/workspace.ts";
import { PRIVATE_FILE_MODE } from "../../platform/file_system.ts";
import { registries } from "../../sharing/presence.ts";
import { withLock } from "../../store/lock.ts";
import { readText } from "../../store/text_file.ts";
import { writeAtomic } from "../../store/write_atomic.ts";

/** The text of each copy of the file: the clone's, then this worktree's own if it ever needed one. */
export function readCloneFiles(workspace: Workspace, name: string): string[] {
  return registries(workspace).flatMap((folder) => readText(`${folder}/${name}`) ?? []);
}

/** Rewrites the file under a lock. */
export function updateCloneFile(
  workspace: Workspace,
  name: string,
  update: (text: string | undefined) => string,
): Promise<void> {
  return atWritablePath(workspace, name, (path) => withLock(`${path}.lock`, () => write(path, update(readText(path)))));
}

/** For a file that is named after its content, and so needs no lock. */
export function writeCloneFile(workspace: Workspace, name: string, content: Uint8Array): Promise<void> {
  return atWritablePath(workspace, name, (path) => write(path, content));
}

function write(path: string, content: string | Uint8Array): void {
  writeAtomic(path, content, { mode: PRIVATE_FILE_MODE });
}

/** If an agent's sandbox denies the git directory, the worktree's copy is used. */
async function atWritablePath(
  workspace: Workspace,
  name: string,
  action: (path: string) => void | Promise<void>,
): Promise<void> {
  const folders = registries(workspace);
  for (const folder of folders) {
    try {
      return await action(`${folder}/${name}`);
    } catch (error) {
      if (folder === folders.at(-1)) throw error;
    }
  }
}
