// What a Markdown file said just before each of its latest changes, and the order in which those changes came here.
// The events alone cannot tell either: they omit what people typed, and a merge brings some that sort earlier.

import { EARLIER_TEXTS_BYTES_MAX, EARLIER_TEXTS_MAX } from "../base/limits.ts";
import type { Session } from "../core/session.ts";
import type { Workspace } from "../core/workspace.ts";
import { readBlobTexts } from "../git/objects.ts";
import { trackedPath } from "../git/repository.ts";
import { splitConflicts } from "../markdown/conflict_markers.ts";
import { listFolder, removeIfPresent, statIfPresent, textOrNothing } from "../store/files.ts";
import type { LedgerEvent } from "../store/ledger/event.ts";
import { allFiles } from "../store/ledger/listing.ts";
import { writeAtomic } from "../store/write_atomic.ts";
import { eventsByFile, type FileEvents } from "./markdown_state.ts";
import { uncommittedFiles } from "./uncommitted.ts";

/** All the events of a file, in the order in which they reached it. */
export interface FileHistory extends FileEvents {
  /** The file's text just before an event, by the event's id, where that is known. */
  textBefore: Map<string, string>;
}

/** Where HEAD was before the last merge, pull, rebase or reset. */
const BEFORE_MERGE = "ORIG_HEAD";

const folderOf = ({ local, home }: Workspace): string => `${home?.store ?? local}/earlier-texts`;
const nameOf = ({ clock, id }: LedgerEvent): string => `${String(clock).padStart(9, "0")}-${id}`;

/** Keeps the text that `event` has just changed, and drops the oldest that were kept. */
export function keepTextBefore(workspace: Workspace, event: LedgerEvent, text: string | Uint8Array): void {
  const folder = folderOf(workspace);
  const count = Math.min(EARLIER_TEXTS_MAX, Math.ceil(EARLIER_TEXTS_BYTES_MAX / text.length));
  const names = listFolder(folder).map(({ name }) => name).sort();
  for (const name of names.slice(0, -count)) removeIfPresent(`${folder}/${name}`);
  writeAtomic(`${folder}/${nameOf(event)}`, text, { durable: false });
}

/** Undefined for a file that no event has changed. */
export async function historyOf(session: Session, path: string): Promise<FileHistory | undefined> {
  const { workspace, workspace: { git, home } } = session;
  const { events, sinceMerge } = await session.once(eventsAsTheyCame);
  const file = eventsByFile(session, events).get(path);
  if (!file) return undefined;
  const textBefore = new Map<string, string>();
  const firstMerged = file.events.find(({ id }) => sinceMerge.has(id));
  if (git && !home && firstMerged) {
    const [text] = await readBlobTexts(git.top, [`${BEFORE_MERGE}:${trackedPath(git, path)}`]);
    if (text && !splitConflicts(text)) textBefore.set(firstMerged.id, text);
  }
  const kept = new Set(listFolder(folderOf(workspace)).map(({ name }) => name));
  for (const event of file.events.filter((event) => kept.has(nameOf(event)))) {
    const text = textOrNothing(`${folderOf(workspace)}/${nameOf(event)}`);
    if (text) textBefore.set(event.id, text);
  }
  return { ...file, textBefore };
}

async function eventsAsTheyCame({ workspace }: Session): Promise<{ events: LedgerEvent[]; sinceMerge: Set<string> }> {
  const { ledger, home } = workspace;
  if (home) {
    // Nothing but a write or a pull makes a file there, so its time is that of its arrival.
    const files = allFiles(ledger.homeListing).sort()
      .map((file) => ({ file, arrivedMs: Number(statIfPresent(ledger.pathOf(file))?.mtime) }))
      .sort((a, b) => a.arrivedMs - b.arrivedMs);
    return { events: files.flatMap(({ file }) => ledger.eventsIn([file])), sinceMerge: new Set() };
  }
  const sinceMerge = new Set(ledger.eventsIn(await uncommittedFiles(workspace, [BEFORE_MERGE])).map(({ id }) => id));
  const events = ledger.from(0).sort((a, b) => Number(sinceMerge.has(a.id)) - Number(sinceMerge.has(b.id)));
  return { events, sinceMerge };
}
