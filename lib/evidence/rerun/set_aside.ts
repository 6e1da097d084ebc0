// Where no observer sees how a file is written, a command that rewrites its old output unchanged cannot be told from one
// that merely kept it. So a rerun first moves that output away, and puts it back if the command does not write it again.
// The same makes `make` do its work, whose rules may not name the file that changed.

import { dirname } from "pathe";
import type { Workspace } from "../../core/workspace.ts";
import { confined, statIfPresent } from "../../store/files.ts";
import { walkTree } from "../../store/walk_tree.ts";
import type { Evidence } from "../evidence.ts";
import { commandKey, type RunRecord } from "../runs/run_record.ts";
import { isMakefile } from "../inputs/trees.ts";

const folderOf = ({ local }: Workspace) => `${local}/set-aside`;

function move(from: string, to: string): void {
  Deno.mkdirSync(dirname(confined(to, "write")), { recursive: true });
  Deno.renameSync(confined(from, "write"), to);
}

/** Whether the file holds nothing but what this command wrote from scratch. */
async function isOnlyItsOwn({ history, files }: Evidence, run: RunRecord, path: string): Promise<boolean> {
  let expected = await files.hashNow(path);
  for (const writer of history.writers(path).toReversed()) {
    const { hash, how, before } = writer.outputs![path]!;
    if (commandKey(writer) !== commandKey(run) || hash !== expected || how === "appended") return false;
    if (how === "created" || how === "replaced") return true;
    expected = before?.hash;
  }
  return false;
}

/** Moves the old outputs of a run that was not fully observed, or that used `make`, out of the way. */
export async function setAside(evidence: Evidence, run: RunRecord, cited: Set<string | undefined>): Promise<void> {
  const usedMake = Object.keys(run.files ?? {}).some(isMakefile);
  if (!run.observers.includes("tree") && !usedMake) return;
  const { workspace } = evidence.session;
  for (const path of Object.keys(run.outputs ?? {})) {
    // With hooks on every program, the command is seen to read any other file that it kept.
    if (!cited.has(path) && !run.blindSpots && !usedMake) continue;
    if (/(^|\/)\.(\.|git|context)(\/|$)/.test(path) || !await isOnlyItsOwn(evidence, run, path)) continue;
    if (statIfPresent(`${workspace.root}/${path}`)?.isFile) {
      move(`${workspace.root}/${path}`, `${folderOf(workspace)}/${path}`);
    }
  }
}

/** Restores what was set aside and not written again, also after a rerun that was killed. */
export function putBack(workspace: Workspace): void {
  const folder = folderOf(workspace);
  if (!statIfPresent(folder)) return;
  for (const path of walkTree(folder).files) {
    if (!statIfPresent(`${workspace.root}/${path}`)) move(`${folder}/${path}`, `${workspace.root}/${path}`);
  }
  Deno.removeSync(folder, { recursive: true });
}
