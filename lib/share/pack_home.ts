// Joins the files in each old folder of a home's ledger, so that a year of writes is not a file each. No revert needs them
// apart, as it does in the code's branch. Where there is a remote, a push makes the change, and other clones pull it.

import { PACKED_FILE_BYTES_MAX } from "../base/limits.ts";
import type { BoardHome } from "../core/board_home.ts";
import type { Session } from "../core/session.ts";
import type { Workspace } from "../core/workspace.ts";
import { removeIfPresent, statIfPresent, textOrNothing } from "../store/files.ts";
import { fileHolding, isNamedByHash, withoutHomeMark } from "../store/ledger/file_name.ts";
import { filesIn, type Listing } from "../store/ledger/listing.ts";
import { writeAtomic } from "../store/write_atomic.ts";

/** The paths are within the home's folder, as in the board's branch. */
export type Pack = { path: string; text: string; replaces: string[] };

/** The newest folders still get files, from clones whose clocks lag. */
const OPEN_FOLDERS = 2;

/** A pack for each old folder of `listing` that has several small, sound files. */
export function* duePacks({ ledger }: Workspace, listing: Listing): Generator<Pack> {
  const isSmall = (file: string): boolean =>
    isNamedByHash(file) && (statIfPresent(ledger.pathOf(file))?.size ?? Infinity) <= PACKED_FILE_BYTES_MAX;
  const folders = Object.keys(listing).filter((name) => /^\d+$/.test(name)).sort().slice(0, -OPEN_FOLDERS);
  for (const folder of folders) {
    const listed = filesIn(listing, folder);
    if (listed.length < 2) continue;
    const files = listed.filter(isSmall).map((file) => ({ file, ...ledger.reader.open(file) }))
      .filter(({ sealed, damage }) => sealed.length > 0 && damage.length === 0);
    if (files.length < 2) continue;
    const { name, text } = fileHolding(files.flatMap(({ sealed }) => sealed));
    const replaced = files.map(({ file }) => withoutHomeMark(file)).filter((file) => file !== name);
    yield { path: `ledger/${name}`, text, replaces: replaced.map((file) => `ledger/${file}`) };
  }
}

/** Hold the home's lock. The pack is durable before any file goes, so a crash leaves at worst copies. */
export function applyPack({ folder }: BoardHome, { path, text, replaces }: Pack): void {
  writeAtomic(`${folder}/${path}`, text);
  for (const replaced of replaces) removeIfPresent(`${folder}/${replaced}`);
}

export async function packHomeWithoutRemote(session: Session): Promise<void> {
  const { workspace } = session;
  if (!workspace.home || workspace.home.settings.remote) return;
  await session.write(() => {
    for (const pack of duePacks(workspace, workspace.ledger.homeListing)) applyPack(workspace.home!, pack);
  }, { admit: false });
}

/** Removes each of the files that the remote has `lost`, if all its events are in those that it has `gained`. */
export function dropPacked({ folder }: BoardHome, lost: readonly string[], gained: readonly string[]): void {
  if (lost.length === 0) return;
  const linesOf = (path: string): string[] => (textOrNothing(`${folder}/${path}`) ?? "").split("\n").filter(Boolean);
  const held = new Set(gained.flatMap(linesOf));
  for (const path of lost) {
    const lines = linesOf(path);
    if (lines.length > 0 && lines.every((line) => held.has(line))) removeIfPresent(`${folder}/${path}`);
  }
}
