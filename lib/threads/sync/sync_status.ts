// What is known of the remote without contacting it.

import { basename } from "pathe";
import { plural } from "../../base/text.ts";
import { withoutSecrets } from "../../git/remote_url.ts";
import { type Problem, readState, type SyncState } from "../../sharing/sync/target.ts";
import { ifPresent, listFolder } from "../../store/files.ts";
import { settledStamp } from "../../store/stat_cache.ts";
import { readText } from "../../store/text_file.ts";
import { readThreadFile, surveyFolder } from "../storage/folder.ts";
import { BRANCH_FILE, type Home, type Remote } from "../storage/home.ts";
import { idsOf } from "../storage/outline.ts";
import type { ThreadFile } from "../storage/thread_file.ts";

export interface ThreadsSyncState extends SyncState {
  /** Folders of other branches that had nothing to push, each with its stamp then. */
  pushed?: Record<string, string | undefined>;
  /** By "TARGET SOURCE", the state of the source branch when it was last checked for a merge into the target. */
  carried?: Record<string, string>;
}

export interface SyncStatus {
  remote: string | null;
  /** Entries that the remote does not have. */
  pending: number;
  pending_topics: string[];
  last_sync: string | null;
  problem: Problem | null;
}

/** Holds a folder's threads as the remote last had them. It is the base of the next merge, and shows what is unpushed. */
export function mirrorOf(home: Home, folder: string): string {
  const name = folder === home.trunk ? "remote" : `remote-${basename(folder)}`;
  return `${home.remote!.store}/.local/${name}`;
}

/** The ids of a file's entries that the remote does not have. */
export function pendingIds(home: Home, folder: string, file: ThreadFile): string[] {
  // A branch starts with the trunk's threads, and is not pushed until it differs from them.
  const mirrors = [...new Set([folder, home.trunk])].map((each) => mirrorOf(home, each));
  return idsMissingFrom(mirrors, file);
}

/** The ids of a file's entries that its copies in these folders all lack. */
export function idsMissingFrom(mirrors: readonly string[], file: ThreadFile): string[] {
  const ids = idsOf(file.outline);
  let pushed: string[] = [];
  for (const mirror of mirrors) {
    const copy = readThreadFile(`${mirror}/${file.name}`);
    if (copy) pushed = pushed.concat(idsOf(copy.outline));
  }
  // Most threads are pushed whole, and comparing in order is quicker than building sets.
  if (ids.every((id, index) => id === pushed[index])) return [];
  return [...new Set(ids).difference(new Set(pushed))];
}

export function folderStamp(folder: string): string | undefined {
  return ifPresent(() => settledStamp(Deno.statSync(folder)));
}

/** The folders of paired branches, by branch. */
export function branchFolders({ store }: Remote): Map<string, string> {
  const folders = new Map<string, string>();
  for (const { name, isDirectory } of listFolder(`${store}/.branches`)) {
    const folder = `${store}/.branches/${name}`;
    const branch = isDirectory && readText(`${folder}/${BRANCH_FILE}`);
    if (branch) folders.set(branch, folder);
  }
  return folders;
}

/** Whether a folder may hold something to push. Each write changes its folder's stamp. */
export function isActive(home: Home, folder: string, state: ThreadsSyncState): boolean {
  const pushed = state.pushed?.[folder];
  return folder === home.folder || pushed === undefined || pushed !== folderStamp(folder);
}

export function syncStatusOf(home: Home, remote: Remote): SyncStatus {
  const state: ThreadsSyncState = readState(remote);
  const folders = [home.trunk, ...branchFolders(remote).values().filter((folder) => isActive(home, folder, state))];
  const topicsById = new Map<string, string>();
  for (const folder of folders) {
    // Takes the mirror's outlines from the cache, so that `pendingIds` parses no unchanged file.
    surveyFolder(mirrorOf(home, folder), home.cache);
    for (const file of surveyFolder(folder, home.cache).files) {
      for (const id of pendingIds(home, folder, file)) topicsById.set(id, file.topic);
    }
  }
  return {
    remote: withoutSecrets(remote.url ?? "(unknown)"),
    pending: topicsById.size,
    pending_topics: [...new Set(topicsById.values())],
    last_sync: state.syncedMs ? new Date(state.syncedMs).toISOString() : null,
    problem: state.problem ?? null,
  };
}

export function renderSyncStatus({ remote, pending, pending_topics, last_sync, problem }: SyncStatus): string {
  const topics = pending_topics.slice(0, 5).join(", ") + (pending_topics.length > 5 ? ", …" : "");
  return [
    `Remote: ${remote} | Last sync: ${last_sync ?? "never"}`,
    `Pending: ${plural(pending, "entry", "entries")}${pending > 0 ? `, saved locally but not pushed (${topics})` : ""}`,
    ...problem ? [`The last sync failed: ${problem.message}`, problem.fix] : [],
  ].join("\n");
}
