// `git reset --hard`, `git restore` and an editor that saves an old copy all put a Markdown file back, and leave the
// ledger as it is. A deliberate hand edit also makes the file differ from the events, and that is no loss. They are told
// apart by the file's content when the change is first seen, and the finding is kept, since later writes would hide it.

import { relative } from "pathe";
import { isWithin } from "../base/paths.ts";
import { Session } from "../core/session.ts";
import { Transaction } from "../core/transaction.ts";
import { Workspace } from "../core/workspace.ts";
import { readBlobTexts } from "../git/objects.ts";
import { trackedPath } from "../git/repository.ts";
import { overwriteJsonIfAble, readJson, writeJsonIfAble } from "../store/json_file.ts";
import type { EventPosition, LedgerEvent } from "../store/ledger/event.ts";
import { stampAt } from "../store/stat_cache.ts";
import { plainText, readText } from "../store/text_file.ts";
import { discardedInClone } from "./discards.ts";
import { type FileHistory, historyOf, keepTextBefore } from "./earlier_texts.ts";
import {
  eventsByFile,
  type FileEvents,
  lacking,
  markdownFiles,
  unlessUnreadable,
  withLaterEvents,
} from "./markdown_state.ts";
import { findReversal } from "./old_copy.ts";
import { uncommittedFiles } from "./uncommitted.ts";

interface Undone extends EventPosition {
  /** It may as well have been undone by hand, and git keeps it. So committing the file as it is settles the matter. */
  untilCommit?: boolean;
}

/** What this worktree knows of the Markdown files that events have changed, by their paths in the board's folder. */
interface Versions {
  /** The stat of each when it was last written or examined. */
  stamps: Record<string, string>;
  /** The events that a return to an earlier version took out. */
  undone: Undone[];
  /** The ids of the events that someone took out of each by hand. After more typing, that could no longer be told. */
  undoneByHand: Record<string, string[]>;
}

const versionsPath = ({ local, home }: Workspace): string => `${home?.store ?? local}/versions.json`;

function readVersions(workspace: Workspace): Versions {
  return readJson<Versions>(versionsPath(workspace), { stamps: {}, undone: [], undoneByHand: {} });
}

/** After a write, under its lock. */
export async function noteVersions({ changedFiles, events }: Transaction, session: Session): Promise<void> {
  const written = changedFiles.filter(({ path }) => isWithin(session.workspace.board, path));
  if (written.length === 0) return;
  // As bytes, which need no encoding before they are kept.
  noteWritten(session, written.map(({ path, bytesBefore }) => ({ path, before: bytesBefore })), events);
  // What this write put back may later be deleted by hand, and is then no loss.
  await stillUndone(session);
}

/** Notes that cockpit itself has just written `events` into these files, so that they need no examining. */
export function noteWritten(
  session: Session,
  written: readonly { path: string; before?: string | Uint8Array }[],
  events: readonly LedgerEvent[] = [],
): void {
  const { workspace } = session;
  const versions = readVersions(workspace);
  const byFile = eventsByFile(session, events);
  for (const { path: absolute, before } of written) {
    versions.stamps[relative(workspace.board, absolute)] = stampAt(absolute);
    const first = byFile.get(absolute)?.events[0];
    if (first && before?.length) keepTextBefore(workspace, first, before);
  }
  overwriteJsonIfAble(versionsPath(workspace), versions);
}

/** Examines those of the files that something else has changed. Hold the write lock. */
export async function examineFiles(session: Session, absolutePaths?: readonly string[]): Promise<void> {
  const { workspace } = session;
  if (absolutePaths?.length === 0) return;
  const versions = readVersions(workspace);
  const changed = changedFiles(session, versions, absolutePaths);
  if (changed.length === 0) return;
  const [files, committedTexts] = await Promise.all([
    uncommittedFiles(workspace),
    readCommitted(workspace, changed.map(({ absolute }) => absolute)),
  ]);
  const uncommitted = eventsByFile(session, workspace.ledger.eventsIn(files));
  for (const [index, { path, absolute, stamp }] of changed.entries()) {
    const pending = uncommitted.get(absolute);
    const committed = committedTexts[index];
    const undone = await unlessUnreadable(async (): Promise<Undone[]> => {
      const text = readText(absolute);
      // Git put the file back, or it is gone. Either way, only what git never had is lost.
      if (text === undefined || committed !== undefined && plainText(text) === plainText(committed)) {
        return (pending ? lacking(pending, text ?? "") : []).map(({ id, clock }) => ({ id, clock }));
      }
      const file = await historyOf(session, absolute);
      if (!file) return [];
      const meant = versions.undoneByHand[path] ?? [];
      const found = await examineEdit(workspace, file, { text, committed, pending: pending?.events ?? [], meant });
      versions.undoneByHand[path] = found.meant;
      return found.undone;
    });
    if (!undone) continue;
    versions.stamps[path] = stamp;
    versions.undone = versions.undone.concat(undone);
  }
  // Of several findings about one event, the first is kept.
  const undone = [...Map.groupBy(versions.undone, ({ id }) => id).values()].map(([first]) => first!);
  writeJsonIfAble(versionsPath(workspace), { ...versions, undone });
}

/** Each file as HEAD has it, which is empty if it lacks the file. None where no commit holds the board. */
async function readCommitted({ git, home }: Workspace, paths: readonly string[]): Promise<string[]> {
  return git && !home ? await readBlobTexts(git.top, paths.map((path) => `HEAD:${trackedPath(git, path)}`)) : [];
}

/** A file that an editor has saved. */
interface Edit {
  text: string;
  committed: string | undefined;
  /** Those of its events that no commit holds. */
  pending: readonly LedgerEvent[];
  /** The ids of those that were undone by hand before. */
  meant: string[];
}

async function examineEdit(
  workspace: Workspace,
  file: FileHistory,
  { text, committed, pending, meant }: Edit,
): Promise<{ undone: Undone[]; meant: string[] }> {
  const pendingIds = new Set(pending.map(({ id }) => id));
  const inGit = committed === undefined ? [] : file.events.filter(({ id }) => !pendingIds.has(id));
  // What a commit has in its ledger and not in its text was taken out on purpose, by whoever made that commit.
  const overruled = await unlessUnreadable(() => lacking({ ...file, events: inGit }, committed ?? "")) ?? [];
  const stillMeant = lacking({ ...file, events: file.events.filter(({ id }) => meant.includes(id)) }, text);
  const onPurpose = discardedInClone(workspace).union(new Set([...overruled, ...stillMeant].map(({ id }) => id)));
  const { events, cause } = findReversal(file, text, onPurpose);
  const byHand = cause === "hand edit" ? events : [];
  const lost = cause === "hand edit" ? [] : events;
  const untilCommit = cause === "either" && events.every(({ id }) => committed !== undefined && !pendingIds.has(id));
  return {
    undone: lost.map(({ id, clock }) => ({ id, clock, untilCommit })),
    meant: [...stillMeant, ...byHand].map(({ id }) => id),
  };
}

/** A file that was never examined counts too: a pull or an earlier version of cockpit may have written it. */
function changedFiles(
  session: Session,
  { stamps }: Versions,
  absolutePaths?: readonly string[],
): { path: string; absolute: string; stamp: string }[] {
  const { workspace } = session;
  const paths = absolutePaths?.map((absolute) => relative(workspace.board, absolute)) ?? markdownFiles(session);
  return paths
    .map((path) => ({ path, absolute: `${workspace.board}/${path}`, stamp: stampAt(`${workspace.board}/${path}`) }))
    .filter(({ path, stamp }) => stamp !== stamps[path] && markdownFiles(session).includes(path));
}

/** The events of this ledger that were taken out of their Markdown, and are still not in it. */
export async function undoneEvents(session: Session): Promise<FileEvents[]> {
  const { workspace } = session;
  const known = readVersions(workspace);
  if (known.undone.length === 0 && changedFiles(session, known).length === 0) return [];
  let files: FileEvents[] = [];
  // This records no event. A write of the caller's own session would make it ask git and judge everything again.
  const examining = new Session(session.caller, session.call);
  await examining.writeIfAble(async () => {
    await examineFiles(examining);
    files = await stillUndone(examining);
  });
  return files;
}

/** As `undoneEvents`, for the files as they were last examined. It forgets those that are back. Hold the write lock. */
export async function stillUndone(session: Session): Promise<FileEvents[]> {
  const { workspace } = session;
  const versions = readVersions(workspace);
  if (versions.undone.length === 0) return [];
  const ids = new Set(versions.undone.map(({ id }) => id)).difference(discardedInClone(workspace));
  const oldest = versions.undone.reduce((least, { clock }) => Math.min(least, clock), Infinity);
  const untilCommit = new Set(versions.undone.filter(({ untilCommit }) => untilCommit).map(({ id }) => id));
  const files: FileEvents[] = [];
  for (const file of eventsByFile(session, workspace.ledger.from(oldest).filter(({ id }) => ids.has(id))).values()) {
    const withLater = withLaterEvents(session, file);
    const missing = await unlessUnreadable(() => lacking(withLater, readText(file.path) ?? "")) ?? file.events;
    const mayBeSettled = missing.some(({ id }) => untilCommit.has(id));
    const notInCommit = mayBeSettled ? await lackingInCommit(workspace, withLater) : [];
    const settled = new Set(notInCommit.filter(({ id }) => untilCommit.has(id)));
    const events = missing.filter((event) => ids.has(event.id) && !settled.has(event));
    if (events.length > 0) files.push({ ...file, events });
  }
  const remaining = new Set(files.flatMap(({ events }) => events.map(({ id }) => id)));
  const undone = versions.undone.filter(({ id }) => remaining.has(id));
  if (undone.length !== versions.undone.length) writeJsonIfAble(versionsPath(workspace), { ...versions, undone });
  return files;
}

/** The events that the file lacks as HEAD has it. None where no commit holds the board. */
async function lackingInCommit(workspace: Workspace, file: FileEvents): Promise<LedgerEvent[]> {
  const [committed] = await readCommitted(workspace, [file.path]);
  if (committed === undefined) return [];
  return await unlessUnreadable(() => lacking(file, committed)) ?? [];
}
