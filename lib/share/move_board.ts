// Moving the board to a branch of its own, and back. Each step can be repeated, so either may be interrupted anywhere.

import { CockpitError } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import { REMOTE_WAIT_MS } from "../base/limits.ts";
import { startBoard } from "../board/starter.ts";
import { BoardHome, type HomeSettings } from "../core/board_home.ts";
import type { Session } from "../core/session.ts";
import type { Workspace } from "../core/workspace.ts";
import { configValue } from "../git/config.ts";
import { RemoteRepository } from "../sharing/sync/remote_repository.ts";
import { asSync, refusedPush, syncNow } from "../sharing/sync/sync_now.ts";
import { readState } from "../sharing/sync/target.ts";
import { removeIfPresent, statIfPresent } from "../store/files.ts";
import { fileNameOf, withoutHomeMark } from "../store/ledger/file_name.ts";
import { allFiles } from "../store/ledger/listing.ts";
import { acquireLock } from "../store/lock.ts";
import { readText } from "../store/text_file.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { BoardExchange } from "./board_exchange.ts";
import { boardTarget } from "./board_target.ts";
import { holdsSomethingElse, type Label, LABEL_FILE, labelText, parseLabel } from "./branch_files.ts";
import { isBranchName, markerPath, markerText, readMarker } from "./marker.ts";
import { belongsInHome } from "./shared_events.ts";
import { committedVersions, markdownIn, takeIn, versionOf } from "./take_in.ts";

export const DEFAULT_REMOTE = "origin";
export const DEFAULT_BRANCH = "cockpit";

export type Destination = { remote?: string; branch?: string };

/** Shares the board, or joins the one that a teammate has shared. With `joinOnly` it never creates the branch. */
export async function moveOut(session: Session, destination: Destination, { joinOnly = false } = {}): Promise<void> {
  const { workspace } = session;
  const settings = await settingsFor(workspace, destination);
  const label = await labelOnRemote(workspace, settings);
  if (!label && joinOnly) {
    const message = `This project's board is shared, but ${settings.remote} has no branch "${settings.branch}"`;
    throw new CockpitError("not_found", message, "Name the remote that has it: cockpit share --remote NAME_OR_URL");
  }
  // A private board has no tracked file to tell which it is, and one that was moved back has lost its own.
  const mayBeAny = settings.isPrivate ? label?.isPrivate : label?.hasEnded && !workspace.home;
  if (label && mayBeAny) settings.board = label.board;
  if (label && (label.board !== settings.board || label.isPrivate !== Boolean(settings.isPrivate))) {
    throw holdsSomethingElse(settings.branch);
  }

  const home = new BoardHome(workspace.shared, settings);
  // First, so that a repeat finds the id of the board that this call may already have pushed.
  if (!settings.isPrivate) await writeMarker(session, settings);
  if (workspace.home) home.activate();
  else if (label) await join(session, home);
  else await copyOut(session, home);
  await session.write((transaction) =>
    takeIn(session, transaction, allFiles(workspace.ledger.ownListing), !settings.isPrivate)
  );
  if (label?.hasEnded && !joinOnly) await pushLabel(session, labelText(settings));
  else await syncNow(workspace, boardTarget(session.caller)!);
}

async function settingsFor(workspace: Workspace, destination: Destination): Promise<HomeSettings> {
  if (!workspace.git) {
    throw new CockpitError("refused", "Only a git repository's board can be shared", "Run `git init`");
  }
  const current = workspace.home?.settings;
  if (current?.isPrivate && !(destination.remote ?? current.remote)) {
    const hint = "Name a remote of your own: cockpit share --remote URL";
    throw new CockpitError("refused", "This board is private, so it is not pushed to the project's remote", hint);
  }
  const known = current ?? readMarker(workspace);
  const remote = destination.remote ?? current?.remote ?? DEFAULT_REMOTE;
  const branch = destination.branch ?? known?.branch ?? DEFAULT_BRANCH;
  if (!isBranchName(branch)) {
    throw new CockpitError("usage", `"${branch}" is not a branch name`, "Use letters, digits and dashes");
  }
  const isUrl = /[:/\\]/.test(remote);
  if (!isUrl && !await configValue(workspace.root, "all", `remote.${remote}.url`)) {
    throw new CockpitError(
      "not_found",
      `There is no remote "${remote}"`,
      "Add it with `git remote add`, or give a URL with --remote",
    );
  }
  return { ...current, board: known?.board ?? newId("board"), clone: current?.clone ?? newId("clone"), remote, branch };
}

/** Undefined if the remote has no such branch. Refuses one that holds no board. */
async function labelOnRemote(workspace: Workspace, settings: HomeSettings): Promise<Label | undefined> {
  const { store } = new BoardHome(workspace.shared, settings);
  using _lock = await acquireLock(`${store}/.local/sync.lock`, 4 * REMOTE_WAIT_MS);
  const repository = await RemoteRepository.open(workspace.root, { remote: settings.remote!, store });
  await repository.fetch(settings.branch);
  const head = repository.heads.get(settings.branch);
  if (!head) return undefined;
  const label = parseLabel((await repository.clone.readFiles(head, [LABEL_FILE]))[0]);
  if (!label) throw holdsSomethingElse(settings.branch);
  return label;
}

function writeMarker(session: Session, settings: HomeSettings): Promise<void> {
  return session.write((transaction) => {
    startBoard(transaction, session.workspace);
    const known = readMarker(session.workspace);
    if (known?.board === settings.board && known.branch === settings.branch) return;
    transaction.replace(markerPath(session.workspace), markerText(settings));
  });
}

/** Sets aside what an earlier sharing, or an interrupted one, left in the home. It may be all that holds some record. */
function setAsideOldHome({ folder, store }: BoardHome): void {
  for (const name of ["remote.json", "mirror", ".local/sync.json"]) removeIfPresent(`${store}/${name}`);
  if (statIfPresent(folder)) Deno.renameSync(folder, `${folder}-${newId("before")}`);
}

async function join({ workspace, app }: Session, home: BoardHome): Promise<void> {
  using _lock = await acquireLock(`${home.store}/.local/sync.lock`, 4 * REMOTE_WAIT_MS);
  setAsideOldHome(home);
  const exchange = await BoardExchange.open({ workspace, home, kinds: app.kinds, syncState: {} });
  await exchange.pull();
  home.activate();
}

/** The copies in `.context/` stay, since a branch that changed one could not be merged if it were deleted. */
async function copyOut(session: Session, home: BoardHome): Promise<void> {
  const { workspace, workspace: { context, ledger }, app } = session;
  const paths = markdownIn(context);
  const committed = await Promise.all(paths.map((path) => committedVersions(workspace, path, 1)));
  await session.write((transaction) => {
    setAsideOldHome(home);
    const texts = paths.map((path) => readText(`${context}/${path}`)!);
    for (const [index, path] of paths.entries()) writeAtomic(`${home.folder}/${path}`, texts[index]!);
    transaction.record("board.taken_in", { versions: [...new Set([...texts, ...committed.flat()].map(versionOf))] });
    const all = [
      ...allFiles(ledger.listing).map((file) => ledger.reader.open(file).sealed),
      transaction.sealed.splice(0),
    ];
    for (const sealed of all.map((file) => file.filter(({ event }) => belongsInHome(home, app.kinds, event)))) {
      if (sealed.length === 0) continue;
      const name = fileNameOf(sealed.map(({ event }) => event));
      writeAtomic(`${home.ledger}/${name}`, sealed.map(({ line }) => `${line}\n`).join(""));
    }
    transaction.afterCommit(() => home.activate());
  });
}

/** Syncs, and changes what the branch says of itself. Throws if the remote does not take that. */
async function pushLabel({ workspace, app, caller, progress }: Session, text: string): Promise<void> {
  const target = boardTarget(caller)!;
  const isPushed = await asSync(workspace, target, 4 * REMOTE_WAIT_MS, async (syncState) => {
    const exchange = await BoardExchange.open({ workspace, home: workspace.home!, kinds: app.kinds, syncState });
    await exchange.pull();
    const refusal = await exchange.push(new Map([[LABEL_FILE, text]]));
    if (refusal !== undefined) throw refusedPush(refusal);
  });
  if (!isPushed) progress(readState(target).problem!.message);
}

/** Brings the board back into `.context/`, with all that any clone has pushed. The branch stays on the remote. */
export async function moveBack(session: Session, force: boolean): Promise<void> {
  const { workspace, workspace: { context, ledger, home } } = session;
  if (!home || home.settings.isPrivate) {
    const hint = readMarker(workspace) ? "Join it first, with `cockpit init`" : "There is nothing to undo";
    throw new CockpitError("refused", "This clone does not use a shared board", hint);
  }
  if (!force) await requireAllPulled(session);
  await session.write(async (transaction) => {
    if (!await takeIn(session, transaction, allFiles(ledger.ownListing), true)) {
      throw new CockpitError("damaged", `A file in ${context} cannot be read`, "Run `cockpit resolve`, then retry");
    }
    const versions = markdownIn(home.folder).map((path) => versionOf(transaction.read(`${home.folder}/${path}`)!));
    transaction.record("board.taken_in", { versions });
  });
  await pushLabel(session, labelText(home.settings, true));
  await session.write((transaction) => {
    for (const path of markdownIn(home.folder)) {
      transaction.replace(`${context}/${path}`, readText(`${home.folder}/${path}`)!);
    }
    const inTree = new Set(ledger.reader.read(allFiles(ledger.ownListing), () => true).events.map(({ id }) => id));
    for (const file of allFiles(ledger.homeListing)) {
      const isNew = ledger.reader.open(file).sealed.some(({ event }) => !inTree.has(event.id));
      if (isNew) transaction.replace(`${ledger.root}/${withoutHomeMark(file)}`, readText(ledger.pathOf(file))!);
    }
    transaction.afterCommit(() => {
      removeIfPresent(markerPath(workspace));
      home.deactivate();
    });
  });
}

/** Without the remote, what others wrote would be left behind. A push that it refuses does not matter. */
async function requireAllPulled({ workspace, app, caller }: Session): Promise<void> {
  const target = boardTarget(caller)!;
  const isPulled = await asSync(workspace, target, 4 * REMOTE_WAIT_MS, async (syncState) => {
    const exchange = await BoardExchange.open({ workspace, home: workspace.home!, kinds: app.kinds, syncState });
    await exchange.pull();
    for (const error of exchange.skipped.values()) throw error;
  });
  const { problem } = readState(target);
  if (!isPulled) {
    throw new CockpitError(
      "unavailable",
      `The board stays shared. ${problem!.message}`,
      `${problem!.fix}. With --force, it comes back as this clone has it`,
    );
  }
}
