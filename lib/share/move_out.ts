// Moving the board to a branch of its own, or joining it there. It can be interrupted anywhere, and repeated.

import { CockpitError } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import { isOnSideBranch } from "../board/side_handover.ts";
import { startBoard } from "../board/starter.ts";
import { BoardHome, type HomeSettings } from "../core/board_home.ts";
import type { Session } from "../core/session.ts";
import type { Workspace } from "../core/workspace.ts";
import { RemoteRepository } from "../git/remote.ts";
import { renameOver } from "../platform/file_system.ts";
import { lockSync, syncNow } from "../sharing/sync/sync_now.ts";
import { noteWritten } from "../sharing/undone.ts";
import { removeIfPresent, statIfPresent } from "../store/files.ts";
import { fileHolding } from "../store/ledger/file_name.ts";
import { allFiles } from "../store/ledger/listing.ts";
import { readText } from "../store/text_file.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { BoardExchange } from "./board_exchange.ts";
import { boardTarget } from "./board_target.ts";
import { holdsSomethingElse, type Label, LABEL_FILE, markdownIn, parseLabel } from "./branch_files.ts";
import { type Destination, repositoryHash, settingsFor } from "./destination.ts";
import { markerPath, markerText, readMarker } from "./marker.ts";
import { leaveHome, pushLabel } from "./move_back.ts";
import { committedVersions, versionOf } from "./old_copies.ts";
import { readRemoteState } from "./remote_state.ts";
import { belongsInHome } from "./shared_events.ts";
import { takeIn } from "./take_in.ts";

/** Shares the board, or joins the one that a teammate has shared. With `joinOnly` it never starts sharing. */
export async function moveOut(session: Session, destination: Destination, { joinOnly = false } = {}): Promise<void> {
  const { workspace } = session;
  const settings = await settingsFor(workspace, destination);
  const label = await labelOnRemote(workspace, settings);
  if (joinOnly) requireInUse(label, settings);
  // No marker file gives the id of a private board, or of one that was moved back. So those take the remote's id.
  const takesRemoteId = settings.isPrivate ? label?.isPrivate : label?.hasEnded && !workspace.home;
  if (label && takesRemoteId) settings.board = label.board;
  if (label && (label.board !== settings.board || label.isPrivate !== Boolean(settings.isPrivate))) {
    throw holdsSomethingElse(settings.branch);
  }

  const home = new BoardHome(workspace.shared, settings);
  // First, so that a repeat finds the id of the board that this call may already have pushed.
  if (!settings.isPrivate) await writeMarker(session, settings);
  if (workspace.home) home.activate();
  else {
    if (label) await join(session, home);
    else await copyOut(session, home);
    session.refresh();
    // Events that these files lack were removed before the files came here, so do not report them as lost.
    noteWritten(session, markdownIn(home.folder).map((path) => ({ path: `${home.folder}/${path}` })));
  }
  if (!settings.isPrivate && (label?.hasEnded || !await isOnSideBranch(session))) {
    await session.write((transaction) => takeIn(session, transaction, allFiles(workspace.ledger.ownListing), true));
  }
  session.refresh();
  if (label?.hasEnded) return await pushLabel(session, { hasEnded: false });
  const hasSynced = await syncNow(workspace, boardTarget(session.caller)!);
  if (!hasSynced && !label) await undoIfSharedByAnother(session, home);
}

function requireInUse(label: Label | undefined, { remote, branch }: HomeSettings): void {
  if (label?.hasEnded) {
    const message = "The board has been moved back to the code's branch";
    throw new CockpitError("conflict", message, "Merge the commit that moved it back");
  }
  if (label) return;
  const hint = "If it was deleted, a teammate's `cockpit sync` puts it back. Else: cockpit share --remote NAME_OR_URL";
  throw new CockpitError("not_found", `This project's board is shared, but ${remote} has no branch "${branch}"`, hint);
}

/** Of two clones that share at the same moment, the one whose push lost goes back to where it was. */
async function undoIfSharedByAnother(session: Session, home: BoardHome): Promise<void> {
  if (home.settings.isPrivate || readRemoteState(home).commit) return;
  const label = await labelOnRemote(session.workspace, home.settings).catch(() => undefined);
  if (!label || label.board === home.settings.board) return;
  await leaveHome(session);
  throw holdsSomethingElse(home.settings.branch);
}

/** Undefined if the remote has no such branch. Refuses one that holds no board. */
async function labelOnRemote(workspace: Workspace, settings: HomeSettings): Promise<Label | undefined> {
  const { store } = new BoardHome(workspace.shared, settings);
  using _lock = await lockSync(store);
  const repository = await RemoteRepository.open(workspace.root, { remote: settings.remote!, store });
  await repository.fetch(settings.branch);
  const head = repository.heads.get(settings.branch);
  if (!head) return undefined;
  const label = parseLabel((await repository.readFiles(head, [LABEL_FILE]))[0]);
  if (!label) throw holdsSomethingElse(settings.branch);
  return label;
}

async function writeMarker(session: Session, settings: HomeSettings): Promise<void> {
  const { workspace } = session;
  const repository = await repositoryHash(workspace, settings.remote!);
  await session.write((transaction) => {
    startBoard(transaction, workspace);
    if (readMarker(workspace)?.board === settings.board) return;
    transaction.replace(markerPath(workspace), markerText({ ...settings, repository }));
  });
}

/** Sets aside what an earlier sharing, or an interrupted one, left in the home. It may hold a record's only copy. */
function setAsideOldHome({ folder, store }: BoardHome): void {
  for (const name of ["remote.json", "mirror", "versions.json", ".local/sync.json"]) {
    removeIfPresent(`${store}/${name}`);
  }
  if (statIfPresent(folder)) renameOver(folder, `${folder}-${newId("before")}`);
}

async function join({ caller }: Session, home: BoardHome): Promise<void> {
  using _lock = await lockSync(home.store);
  setAsideOldHome(home);
  const exchange = await BoardExchange.open(caller, home, {});
  await exchange.pull();
  home.activate();
}

/** The copies in `.context/` stay, since a branch that changed one could not be merged if it were deleted. */
async function copyOut(session: Session, home: BoardHome): Promise<void> {
  const { workspace, workspace: { context, ledger }, app } = session;
  const paths = markdownIn(context);
  const committed: string[] = [];
  for (const path of paths) committed.push(...await committedVersions(workspace, path, 1));
  await session.write((transaction) => {
    setAsideOldHome(home);
    const texts = paths.map((path) => readText(`${context}/${path}`)!);
    for (const [index, path] of paths.entries()) writeAtomic(`${home.folder}/${path}`, texts[index]!);
    transaction.record("board.taken_in", { versions: [...new Set([...texts, ...committed].map(versionOf))] });
    // The home is not in use yet, so that event is taken out of the write and written there directly.
    const files = [
      ...allFiles(ledger.listing).map((file) => ledger.reader.open(file).sealed),
      transaction.sealed.splice(0),
    ];
    for (const file of files) {
      const sealed = file.filter(({ event }) => belongsInHome(home, app.kinds, event));
      if (sealed.length === 0) continue;
      const { name, text } = fileHolding(sealed);
      writeAtomic(`${home.ledger}/${name}`, text);
    }
    transaction.afterCommit(() => home.activate());
  });
}
