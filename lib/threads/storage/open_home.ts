import { resolve } from "pathe";
import { CockpitError } from "../../base/errors.ts";
import type { Workspace } from "../../core/workspace.ts";
import { makeLocalFolder } from "../../store/cache.ts";
import { ifPresent, realPath } from "../../store/files.ts";
import { writeAtomic } from "../../store/write_atomic.ts";
import { readFolder } from "./folder.ts";
import { BRANCH_FILE, type Home, homeOf, lockThreads } from "./home.ts";

/**
 * The home, ready for use. The first use of a remote brings along the threads that travelled with the code, and the
 * first use of a paired branch starts it from the trunk's. The originals stay where they are.
 */
export async function openHome(workspace: Workspace, codePath?: string): Promise<Home> {
  if (codePath?.trim()) requireWithin(workspace, codePath.trim());
  const home = await homeOf(workspace);
  if (!home.remote) return home;
  const { store, codeBranch } = home.remote;
  await startOnce(home, `${store}/.local/started`, "", `${workspace.board}/threads`, home.trunk);
  if (home.folder === home.trunk) return home;
  await startOnce(home, `${home.folder}/${BRANCH_FILE}`, codeBranch!, home.trunk, home.folder);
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

async function startOnce(home: Home, marker: string, label: string, from: string, to: string): Promise<void> {
  const isStarted = () => ifPresent(() => Deno.statSync(marker)) !== undefined;
  if (isStarted()) return;
  const { addMissing } = await import("./absorb.ts");
  using _lock = await lockThreads(home);
  if (isStarted()) return;
  makeLocalFolder(`${home.remote!.store}/.local`);
  for (const { name, text } of readFolder(from).files) addMissing(`${to}/${name}`, text);
  writeAtomic(marker, label);
}
