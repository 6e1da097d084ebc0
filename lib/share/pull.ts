// Merges what the remote has into the board's home. Doing it twice changes nothing, so it may be cut short anywhere.

import { asCockpitError, CockpitError } from "../base/errors.ts";
import { FETCHED_CLOCK_LEAD_MAX } from "../base/limits.ts";
import type { BoardHome } from "../core/board_home.ts";
import { kindOfEvent } from "../core/record_kind.ts";
import { Session } from "../core/session.ts";
import type { RemoteRepository } from "../git/remote.ts";
import { mergeInto } from "../sharing/sync/merge_into.ts";
import { examineFiles, noteWritten } from "../sharing/undone.ts";
import { removeIfPresent, textOrNothing, touch } from "../store/files.ts";
import { openEvent } from "../store/ledger/event.ts";
import { fileNameOf } from "../store/ledger/file_name.ts";
import { acquireLock } from "../store/lock.ts";
import { decodeText } from "../store/text_file.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { holdsSomethingElse, isMarkdown, kindOfFile, LABEL_FILE, parseLabel } from "./branch_files.ts";
import { mergeBoth, requireReadable } from "./merge_both.ts";
import { dropPacked } from "./pack_home.ts";
import { mirrorPath, noteLedgerFile, type RemoteState, saveRemoteState } from "./remote_state.ts";

/** What the steps of one sync share. */
export interface SyncContext {
  session: Session;
  home: BoardHome;
  repository: RemoteRepository;
  state: RemoteState;
  skipped: Map<string, CockpitError>;
}

export async function pull(context: SyncContext, head: string): Promise<void> {
  const { session, session: { workspace }, home, repository, state, skipped } = context;
  if (head === state.commit && state.skipped.length === 0 && !state.sent) return;
  const bases = await basesFor(context, head);
  const changed = head === state.commit ? [] : await repository.changedPaths(state.commit, head);
  const paths = [...new Set([...changed, ...state.skipped, ...bases.keys()])].filter((path) => kindOfFile(path));
  const [labelBytes, ...contents] = await repository.readFiles(head, [LABEL_FILE, ...paths]);
  const label = parseLabel(labelBytes);
  if (label?.board !== home.settings.board) throw holdsSomethingElse(home.settings.branch);
  await repository.keep(head);

  using _lock = await acquireLock(home.lock);
  // Before the merge, which would hide that an editor has saved an old copy.
  const markdown = paths.filter(isMarkdown).map((path) => `${home.folder}/${path}`);
  session.refresh();
  if (workspace.home) await examineFiles(session, markdown);
  const written = markdown.map((path) => ({ path, before: textOrNothing(path) }));
  const { listing } = workspace.ledger;
  skipped.clear();
  for (const [index, path] of paths.entries()) {
    try {
      const bytes = contents[index];
      takeFile(context, path, bytes && decodeText(bytes, `the remote's ${path}`), bases.get(path));
    } catch (thrown) {
      skipped.set(path, asCockpitError(thrown));
    }
  }
  const ledgerPaths = (isOnRemote: boolean): string[] =>
    paths.filter((path, index) => kindOfFile(path) === "events" && Boolean(contents[index]) === isOnRemote);
  dropPacked(home, ledgerPaths(false), ledgerPaths(true));
  session.refresh();
  if (workspace.home) noteWritten(session, written, workspace.ledger.since(listing, () => true)?.events);
  Object.assign(state, { commit: head, sent: undefined, skipped: [...skipped.keys()], hasEnded: label.hasEnded });
  saveRemoteState(home, state);
}

/**
 * The Markdown files whose mirror is not the last version that both sides had, each with that version. That happens when
 * a push got through though its answer was lost, and when the branch was forced back.
 */
async function basesFor({ repository, state }: SyncContext, head: string): Promise<Map<string, string>> {
  const ours = state.sent ?? state.commit;
  const common = ours && await repository.mergeBase(ours, head);
  if (common === state.commit) return new Map();
  const differing = common
    ? await repository.changedPaths(state.commit, common)
    : await repository.changedPaths(undefined, ours!);
  const paths = differing.filter(isMarkdown);
  const contents = common ? await repository.readFiles(common, paths) : [];
  return new Map(paths.map((path, index) => [path, new TextDecoder().decode(contents[index])]));
}

/**
 * `text` is undefined for a file that the remote no longer has. A lease is then deleted. Anything else is pushed again,
 * unless it was packed.
 */
function takeFile(context: SyncContext, path: string, text: string | undefined, base: string | undefined): void {
  const { session: { workspace }, home, state } = context;
  const local = `${home.folder}/${path}`;
  const kind = kindOfFile(path);
  if (kind === "leases") {
    if (text === undefined) return removeIfPresent(local);
    writeAtomic(local, text, { durable: false });
    touch(local, workspace.nowMs());
  } else if (kind === "events") {
    const isKnown = textOrNothing(local) !== undefined;
    // A ledger file never changes, so one that differs from ours was edited, and ours is pushed again.
    const isIntact = text !== undefined && (!isKnown || text === textOrNothing(local));
    noteLedgerFile(state, path, isIntact);
    if (text !== undefined && !isKnown) writeAtomic(local, checkedEvents(context, path, text));
  } else {
    const mirror = mirrorPath(home, path);
    delete state.stamps[path];
    if (text === undefined) return removeIfPresent(mirror);
    requireReadable(`The remote's ${path}`, text);
    mergeInto(local, (ours) => mergeBoth(path, [base ?? textOrNothing(mirror) ?? "", text, ours]));
    writeAtomic(mirror, text);
  }
}

/**
 * The text, if it is a valid ledger file that holds only the board's records. Runs are refused above all: a run names a
 * program, which `rerun` would start.
 */
function checkedEvents({ session: { workspace, app }, home }: SyncContext, path: string, text: string): string {
  const events = text.split("\n").filter(Boolean).map((line) => openEvent(line, `the remote's ${path}`));
  const [newest] = workspace.ledger.newestFirst();
  const clockMax = (newest?.clock ?? 0) + FETCHED_CLOCK_LEAD_MAX;
  const sound = events.filter((event) => event !== undefined).filter(({ type, clock }) =>
    clock <= clockMax && (home.settings.isPrivate || kindOfEvent(app.kinds, type)?.scope !== "tree")
  );
  if (sound.length > 0 && sound.length === events.length && `ledger/${fileNameOf(sound)}` === path) return text;
  const message = `The remote's ${path} is damaged, or holds records that do not belong on a shared board`;
  throw new CockpitError("damaged", message, "Delete it on the host. A clone that has it whole pushes it again");
}
