// `git reset --hard`, `git restore` and an editor that saves an old copy all put a Markdown file back, and leave the
// ledger as it is. A deliberate hand edit also makes the file differ from the events, and that is no loss. They are told
// apart by the file's content when the change is first seen: a return to an earlier version is not deliberate.

import { relative } from "pathe";
import { CockpitError } from "../base/errors.ts";
import { hashBytes } from "../base/hash.ts";
import { VERSIONS_KEPT_MAX } from "../base/limits.ts";
import { isWithin } from "../base/paths.ts";
import type { Session } from "../core/session.ts";
import { Transaction } from "../core/transaction.ts";
import { Workspace } from "../core/workspace.ts";
import { readBlobTexts } from "../git/objects.ts";
import { trackedPath } from "../git/repository.ts";
import { ifPresent } from "../store/files.ts";
import type { EventPosition, LedgerEvent } from "../store/ledger/event.ts";
import { stampOf } from "../store/stat_cache.ts";
import { readText } from "../store/text_file.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { discardedInClone } from "./discards.ts";
import { eventsByFile, type FileEvents, lacking, withLaterEvents } from "./markdown_state.ts";
import { uncommittedFiles } from "./uncommitted.ts";

/** What this worktree knows of the Markdown files that it has written, by their paths in the workspace. */
interface Versions {
  /** The stat of each when it was last written or examined. */
  stamps: Record<string, string>;
  /** What a file held before each recent write, oldest first, and the clock of that write's first event. */
  earlier: [path: string, hash: string, clock: number][];
  /** The events that a return to an earlier version took out. */
  undone: EventPosition[];
}

const versionsPath = ({ local }: Workspace): string => `${local}/versions.json`;

function readVersions(workspace: Workspace): Versions {
  const none: Versions = { stamps: {}, earlier: [], undone: [] };
  try {
    return { ...none, ...JSON.parse(readText(versionsPath(workspace)) ?? "{}") };
  } catch {
    return none;
  }
}

function saveVersions(workspace: Workspace, versions: Versions): void {
  try {
    writeAtomic(versionsPath(workspace), JSON.stringify(versions), { durable: false });
  } catch {
    // On a full disk, the next call examines the files again.
  }
}

function stampAt({ root }: Workspace, path: string): string {
  return ifPresent(() => stampOf(Deno.statSync(`${root}/${path}`))) ?? "missing";
}

/** A checkout may convert line ends, which makes no new version. */
async function hashOf(text = ""): Promise<string> {
  const plain = text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  return (await hashBytes(new TextEncoder().encode(plain))).slice(0, 16);
}

/** After a write, under its lock. */
export async function noteVersions({ changedFiles, sealed }: Transaction, session: Session): Promise<void> {
  const { workspace } = session;
  const tracked = changedFiles.filter(({ path }) => isWithin(workspace.context, path));
  if (tracked.length === 0) return;
  const versions = readVersions(workspace);
  for (const { path: absolute, before } of tracked) {
    const path = relative(workspace.root, absolute);
    versions.stamps[path] = stampAt(workspace, path);
    if (sealed[0]) versions.earlier.push([path, await hashOf(before), sealed[0].event.clock]);
  }
  saveVersions(workspace, { ...versions, earlier: versions.earlier.slice(-VERSIONS_KEPT_MAX) });
  // What this write put back may later be deleted by hand, and is then no loss.
  if (versions.undone.length > 0) await stillUndone(session);
}

/** Examines those of the files that something else has changed. Hold the write lock. */
export async function examineFiles(session: Session, absolutePaths?: readonly string[]): Promise<void> {
  const { workspace } = session;
  if (absolutePaths?.length === 0) return;
  const versions = readVersions(workspace);
  const changed = changedFiles(workspace, versions).filter(({ absolute }) => absolutePaths?.includes(absolute) ?? true);
  if (changed.length === 0) return;
  const { git, ledger } = workspace;
  const [files, committedTexts] = await Promise.all([
    uncommittedFiles(workspace),
    git ? readBlobTexts(git.top, changed.map(({ absolute }) => `HEAD:${trackedPath(git, absolute)}`)) : [],
  ]);
  const uncommitted = eventsByFile(session, ledger.reader.read(files, () => true).events);
  for (const [index, { path, absolute, stamp }] of changed.entries()) {
    const undone = await unlessUnreadable(async () => {
      const text = readText(absolute);
      const hash = await hashOf(text);
      // A file that is gone was not saved by an editor, so only what git never had is lost with it.
      const isAsCommitted = git !== undefined && (text === undefined || hash === await hashOf(committedTexts[index]));
      const version = versions.earlier.findLast((earlier) => earlier[0] === path && earlier[1] === hash);
      const suspects = version && !isAsCommitted
        ? eventsByFile(session, ledger.from(version[2])).get(absolute)
        : uncommitted.get(absolute);
      if (!suspects) return [];
      return version || isAsCommitted ? lacking(suspects, text ?? "") : undoneByOldCopy(suspects, text ?? "");
    });
    if (!undone) continue;
    versions.stamps[path] = stamp;
    for (const { id, clock } of undone) versions.undone.push({ id, clock });
  }
  saveVersions(workspace, {
    ...versions,
    undone: [...new Map(versions.undone.map((event) => [event.id, event])).values()],
  });
}

function changedFiles(workspace: Workspace, { stamps }: Versions): { path: string; absolute: string; stamp: string }[] {
  return Object.keys(stamps)
    .map((path) => ({ path, absolute: `${workspace.root}/${path}`, stamp: stampAt(workspace, path) }))
    .filter(({ path, stamp }) => stamp !== stamps[path]);
}

/** An old copy in which someone has also typed matches no version. It shows in that all the newest writes are gone. */
function undoneByOldCopy(file: FileEvents, text: string): LedgerEvent[] {
  const missing = new Set(lacking(file, text));
  const newest = file.events.slice(file.events.findLastIndex((event) => !missing.has(event)) + 1);
  // One record alone is more likely to have been deleted or unticked on purpose.
  return new Set(newest.map(file.kind.markdown.keyOf)).size > 1 ? newest : [];
}

/** A file with conflict markers is reported by whatever reads it, and is examined once it is mended. */
export async function unlessUnreadable<T>(read: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof CockpitError && ["damaged", "too_large"].includes(error.code)) return undefined;
    throw error;
  }
}

/** The events of this ledger that were taken out of their Markdown, and are still not in it. */
export async function undoneEvents(session: Session): Promise<FileEvents[]> {
  const { workspace } = session;
  const known = readVersions(workspace);
  if (known.undone.length === 0 && changedFiles(workspace, known).length === 0) return [];
  let files: FileEvents[] = [];
  await session.writeIfAble(async () => {
    await examineFiles(session);
    files = await stillUndone(session);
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
  const files: FileEvents[] = [];
  for (const file of eventsByFile(session, workspace.ledger.from(oldest).filter(({ id }) => ids.has(id))).values()) {
    const missing = await unlessUnreadable(() => lacking(withLaterEvents(session, file), readText(file.path) ?? ""));
    const events = (missing ?? file.events).filter(({ id }) => ids.has(id));
    if (events.length > 0) files.push({ ...file, events });
  }
  const undone = files.flatMap(({ events }) => events.map(({ id, clock }) => ({ id, clock })));
  if (undone.length !== versions.undone.length) saveVersions(workspace, { ...versions, undone });
  return files;
}
