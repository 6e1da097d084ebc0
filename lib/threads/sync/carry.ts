import type { Workspace } from "../../core/workspace.ts";
import { isMerged } from "../../git/diffs.ts";
import { isObjectId } from "../../git/objects.ts";
import { currentCommit, tipOf } from "../../git/refs.ts";
import type { RemoteRepository } from "../../git/remote.ts";
import { addMissing } from "../storage/absorb.ts";
import { readFolder } from "../storage/folder.ts";
import { type Home, isMainBranch, lockThreads } from "../storage/home.ts";
import { remoteThreads } from "./remote_threads.ts";
import { branchFolders, folderStamp, type ThreadsSyncState } from "./sync_status.ts";
import { codeCommitOf } from "./threads_remote.ts";

/**
 * Brings into the checked-out branch's threads those of the trunk, and those of every branch whose code it has merged.
 * Entries are only ever added, so carrying a branch twice, or too early, loses nothing.
 */
export async function carryMerged(
  workspace: Workspace,
  home: Home,
  repository: RemoteRepository,
  state: ThreadsSyncState,
): Promise<void> {
  const target = home.remote!.codeBranch!;
  const folders = branchFolders(home.remote!);
  const head = await currentCommit(workspace.git!);
  const carried = state.carried ??= {};
  if (home.folder !== home.trunk) await add(home, textsOf(home.trunk));
  for (const source of new Set([...folders.keys(), ...repository.heads.keys()])) {
    if (source === target || isMainBranch(source)) continue;
    const folder = folders.get(source);
    const remoteTip = repository.heads.get(source);
    // A folder that is too fresh to have a stamp gets the time, so that it is looked at again.
    const localStamp = folder && (folderStamp(folder) ?? workspace.nowMs());
    const whenCarried = `${remoteTip} ${localStamp}`;
    const whenUnmerged = `${whenCarried} unmerged at ${head}`;
    const key = `${target} ${source}`;
    // Nothing has changed since the last look: neither the branch's threads nor, if it was unmerged, our code.
    if (carried[key] === whenCarried || carried[key] === whenUnmerged) continue;
    const merged = await hasLanded(workspace.root, home, repository, source, folder !== undefined);
    if (merged) {
      if (folder) await add(home, textsOf(folder));
      await add(home, await remoteThreads(repository, remoteTip));
    }
    carried[key] = merged ? whenCarried : whenUnmerged;
  }
}

/** Whether the code of the branch `source` is in the checked-out branch. */
async function hasLanded(
  root: string,
  home: Home,
  repository: RemoteRepository,
  source: string,
  wasHere: boolean,
): Promise<boolean> {
  const tip = await tipOf(root, source);
  if (tip !== undefined) return tip !== null && await isMerged(root, tip, ".context");
  // The branch was worked on here and has been deleted, so the trunk is the only place left to read its threads.
  if (wasHere && home.folder === home.trunk) return true;
  const recorded = repository.heads.has(source) ? await codeCommitOf(repository, source) : undefined;
  return isObjectId(recorded) && await isMerged(root, recorded, ".context");
}

function textsOf(folder: string): Map<string, string> {
  return new Map(readFolder(folder).files.map(({ name, text }) => [name, text]));
}

async function add(home: Home, threads: Map<string, string>): Promise<void> {
  using _lock = await lockThreads(home);
  for (const [name, text] of threads) addMissing(`${home.folder}/${name}`, text);
}
