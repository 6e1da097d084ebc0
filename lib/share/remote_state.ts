// What this clone last knew the remote to have: the base of the next merge, and the measure of what is not pushed.

import type { BoardHome } from "../core/board_home.ts";
import type { Workspace } from "../core/workspace.ts";
import type { SyncState } from "../sharing/sync/target.ts";
import { ifPresent, textOrNothing } from "../store/files.ts";
import { readJson } from "../store/json_file.ts";
import { IN_HOME, withoutHomeMark } from "../store/ledger/file_name.ts";
import { filesBeyond, type Listing } from "../store/ledger/listing.ts";
import { settledStamp } from "../store/stat_cache.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { kindOfFile, markdownIn } from "./branch_files.ts";

export interface RemoteState {
  /** The commit that has been merged here. */
  commit?: string;
  /** The ledger files that it has, as the ledger lists them. */
  listing: Record<string, string>;
  /** The stat of each Markdown file when it was last found equal to the remote's. */
  stamps: Record<string, string | undefined>;
  /** A commit that was being pushed. If the answer was lost, the remote may have it. */
  sent?: string;
  /** Files of the remote that could not be merged, to be tried again. */
  skipped: string[];
  hasEnded?: boolean;
}

export interface BoardSyncState extends SyncState {
  /** The remote answers, and will not take this clone's pushes. */
  isRefused?: boolean;
}

const statePath = ({ store }: BoardHome): string => `${store}/remote.json`;

export function readRemoteState(home: BoardHome): RemoteState {
  return readJson<RemoteState>(statePath(home), { listing: {}, stamps: {}, skipped: [] });
}

export function saveRemoteState(home: BoardHome, state: RemoteState): void {
  writeAtomic(statePath(home), JSON.stringify(state));
}

/** Holds a Markdown file as the remote last had it. */
export function mirrorPath({ store }: BoardHome, path: string): string {
  return `${store}/mirror/${path}`;
}

/** Notes whether the remote has the ledger file at `ledger/FOLDER/NAME`. */
export function noteLedgerFile({ listing }: RemoteState, path: string, isThere: boolean): void {
  const [, folder, name] = path.split("/") as [string, string, string];
  const names = new Set(listing[folder]?.split("/").filter(Boolean));
  if (isThere) names.add(name + IN_HOME);
  else names.delete(name + IN_HOME);
  listing[folder] = [...names].sort().join("/");
}

/** The paths, in the board's branch, of the ledger files that the remote lacks. */
export function unpushedLedgerFiles({ ledger }: Workspace, listing: Listing): string[] {
  const paths = filesBeyond(ledger.homeListing, listing).map((file) => `ledger/${withoutHomeMark(file)}`);
  return paths.filter((path) => kindOfFile(path));
}

/** The Markdown files that differ from the remote's. Notes in `stamps` those that do not, to spare reading them again. */
export function unpushedMarkdown(home: BoardHome, { stamps }: RemoteState): string[] {
  return markdownIn(home.folder).filter((path) => {
    const stat = kindOfFile(path) && ifPresent(() => Deno.statSync(`${home.folder}/${path}`));
    if (!stat) return false;
    const stamp = settledStamp(stat);
    if (stamp !== undefined && stamps[path] === stamp) return false;
    const isSame = textOrNothing(`${home.folder}/${path}`) === textOrNothing(mirrorPath(home, path));
    stamps[path] = isSame ? stamp : undefined;
    return !isSame;
  });
}
