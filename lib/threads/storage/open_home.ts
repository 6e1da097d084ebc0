import { resolve } from "pathe";
import { CockpitError } from "../../base/errors.ts";
import type { Workspace } from "../../core/workspace.ts";
import { makeLocalFolder } from "../../store/cache.ts";
import { ifPresent, realPath } from "../../store/files.ts";
import { writeAtomic } from "../../store/write_atomic.ts";
import { readFolder } from "./folder.ts";
import { BRANCH_FILE, type Home, homeOf, lockThreads } from "./home.ts";

/**
 * The home, ready for use. The first use of a remote brings along the threads that were kept with the board, and the
 * first use of a paired branch starts it from the trunk's. The originals stay where they are.
 */
export async function openHome(workspace: Workspace, codePath?: string): Promise<Home> {
  if (codePath?.trim()) requireWithin(workspace, codePath.trim());
  const home = await homeOf(workspace);
  if (!home.remote) return home;
  const { store, codeBranch } = home.remote;
  const { trunk, folder } = home;
  await copyOnce(home, { from: `${workspace.board}/threads`, to: trunk, marker: `${store}/.local/started` });
  if (folder !== trunk) {
    await copyOnce(home, { from: trunk, to: folder, marker: `${folder}/${BRANCH_FILE}`, markerText: codeBranch });
  }
  return home;
}

/** A process serves one workspace. A call meant for another project must not be answered from this one's threads. */
function requireWithin({ root, git }: Workspace, codePath: string): void {
  const path = resolve(root, codePath);
  const readable = Deno.permissions.querySync({ name: "read", path }).state === "granted";
  if (readable && `${realPath(path)}/`.startsWith(`${git?.top ?? root}/`)) return;
  const hint = "Leave code_path out to use this project, or start cockpit with --repo for the other";
  throw new CockpitError("refused", `code_path "${codePath}" is not inside ${root}, which this cockpit serves`, hint);
}

interface Copy {
  from: string;
  to: string;
  /** The file that is written when the copy is complete. */
  marker: string;
  markerText?: string;
}

async function copyOnce(home: Home, { from, to, marker, markerText = "" }: Copy): Promise<void> {
  const isDone = (): boolean => ifPresent(() => Deno.statSync(marker)) !== undefined;
  if (isDone()) return;
  const { addMissing } = await import("./absorb.ts");
  using _lock = await lockThreads(home);
  if (isDone()) return;
  makeLocalFolder(`${home.remote!.store}/.local`);
  for (const { name, text } of readFolder(from).files) addMissing(`${to}/${name}`, text);
  writeAtomic(marker, markerText);
}
