// The kinds whose truth is a Markdown file: which events a text lacks, writing them in, and the file in the past.

import { CockpitError } from "../base/errors.ts";
import { kindOfEvent, type MarkdownKind } from "../core/record_kind.ts";
import type { Session } from "../core/session.ts";
import type { Transaction } from "../core/transaction.ts";
import { lastCommitBefore } from "../git/history.ts";
import { filesInCommit, readBlobTexts } from "../git/objects.ts";
import { trackedPath } from "../git/repository.ts";
import { inLedgerOrder, type LedgerEvent, selects } from "../store/ledger/event.ts";
import { applyEvents } from "../store/ledger/ledger.ts";
import { allFiles } from "../store/ledger/listing.ts";
import { writtenBy } from "../store/ledger/past.ts";
import { discardLog } from "./discards.ts";

/** The events that changed one file, oldest first. */
export interface FileEvents {
  kind: MarkdownKind<unknown>;
  path: string;
  events: LedgerEvent[];
}

/** Sorts events by the file that each changed. Those that changed none are left out. */
export function eventsByFile({ app, workspace }: Session, events: readonly LedgerEvent[]): Map<string, FileEvents> {
  const files = new Map<string, FileEvents>();
  for (const event of events) {
    const kind = kindOfEvent(app.kinds, event.type);
    const path = kind?.markdown?.fileOf(event, workspace);
    if (!kind?.markdown || path === undefined) continue;
    files.getOrInsert(path, { kind: { ...kind, markdown: kind.markdown }, path, events: [] }).events.push(event);
  }
  return files;
}

/** The files that this ledger's events have changed, by their paths in the board's folder. */
export function markdownFiles(session: Session): string[] {
  const { app, workspace } = session;
  return workspace.ledger.fold<string[]>({
    name: "markdown-files",
    version: 2,
    types: app.kinds.flatMap(({ markdown, types }) => markdown ? types : []),
    initial: () => [],
    apply(paths, event) {
      for (const absolute of eventsByFile(session, [event]).keys()) {
        const path = absolute.slice(`${workspace.board}/`.length);
        if (!paths.includes(path)) paths.push(path);
      }
    },
  });
}

/** The events that the text does not reflect: each would change its record, and no later one changes that back. */
export function lacking({ kind, path, events }: FileEvents, text: string): LedgerEvent[] {
  const { read, recordOf } = kind.markdown;
  const [written, state] = [read(text, path), read(text, path)];
  const shown = (source: unknown, event: LedgerEvent): string => JSON.stringify(recordOf(source, event) ?? null);
  const effective = events.filter((event) => {
    const before = shown(state, event);
    kind.apply(state, event);
    return shown(state, event) !== before;
  });
  return effective.filter((event) => shown(state, event) !== shown(written, event));
}

/** The same events, with all that the ledger has said of their records since. An old event must not undo a newer one. */
export function withLaterEvents(session: Session, file: FileEvents): FileEvents {
  const { keyOf } = file.kind.markdown;
  const firstClocks = new Map<string, number>();
  for (const event of file.events) firstClocks.getOrInsert(keyOf(event), event.clock);
  const since = eventsByFile(session, session.workspace.ledger.from(file.events[0]!.clock)).get(file.path)?.events ??
    [];
  const later = since.filter((event) => event.clock > (firstClocks.get(keyOf(event)) ?? Infinity));
  return { ...file, events: inLedgerOrder([...file.events, ...later]) };
}

/** The text with the events written in. What it already says stays as it is. */
export function withEvents({ kind, path, events }: FileEvents, text: string): string {
  const { read, write } = kind.markdown;
  return write(text, path, applyEvents(kind, read(text, path), events));
}

/** Writes events that were made elsewhere, or were lost, into their files. If one cannot be read, none is changed. */
export function writeIntoFiles(session: Session, transaction: Transaction, events: readonly LedgerEvent[]): void {
  const texts = Array.from(eventsByFile(session, events).values(), (file) => {
    return { path: file.path, text: withEvents(withLaterEvents(session, file), transaction.read(file.path) ?? "") };
  });
  for (const { path, text } of texts) transaction.replace(path, text);
}

/**
 * What a file said just after an event: its text in the last commit before that, which holds what people typed by hand,
 * and then the events since. So a hand edit shows from the commit that carried it.
 */
export async function recallFile<State>(
  session: Session,
  kind: MarkdownKind<State>,
  path: string,
  at: LedgerEvent,
): Promise<State> {
  const { git, ledger } = session.workspace;
  const last = git && await lastCommitBefore(git, Date.parse(at.time));
  const [text = ""] = last ? await readBlobTexts(git.top, [`${last}:${trackedPath(git, path)}`]) : [];
  const committed = new Set(last ? await filesInCommit(git, last, trackedPath(git, ledger.root)) : []);
  // Not by time: a commit of code alone leaves earlier events out. Applying one that the text shows changes nothing.
  const laterFiles = allFiles(ledger.listing).filter((file) => !committed.has(file));
  const discarded = new Set(session.fold(discardLog));
  const events = ledger.reader.read(laterFiles, (type) => selects(kind.types, type)).events
    .filter(writtenBy(ledger, at))
    .filter(({ id }) => !discarded.has(id));
  return applyEvents(kind, kind.markdown.read(text, path), events);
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
