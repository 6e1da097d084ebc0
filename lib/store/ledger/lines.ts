// Lines of the ledger that have been checked and not yet parsed. Most callers want a few types, and parse only those.

import { hashOfLine, inLedgerOrder, type LedgerEvent, typeOfLine } from "./event.ts";
import { hashInName, NAME_HASH_DIGITS } from "./file_name.ts";
import type { Listing } from "./listing.ts";

/** A place in the ledger that is not as it was written. */
export interface Damage {
  /** Relative to the ledger's folder. */
  file: string;
  line: number;
  message: string;
}

/** What came of reading some files, besides their events. */
interface Outcome {
  damage: Damage[];
  /** What the reading cost: the lines that it went through, wanted or not. A long one counts as several. */
  cost: number;
  /** A file had gone since it was listed, so its events may be missing. */
  isPartial: boolean;
}

export interface Reading extends Outcome {
  /** In ledger order, each once. */
  events: LedgerEvent[];
}

export interface Lines extends Outcome {
  /** In no order. A type may have several groups. */
  groups: [type: string, lines: string[]][];
}

/** The sound lines of one file, and what is wrong with the rest. */
export type CheckedFile = { lines: string[]; damage: Damage[] };

/** Hashing this much takes about as long as opening a file. */
const SHORT_LINE_CHARACTERS = 4096;

/** Undefined stands for a file that has gone. */
export function linesOfFiles(files: readonly (CheckedFile | undefined)[]): Lines {
  const lines = files.flatMap((file) => file?.lines ?? []);
  return {
    groups: [...Map.groupBy(lines, typeOfLine)],
    damage: files.flatMap((file) => file?.damage ?? []),
    cost: lines.reduce((sum, { length }) => sum + Math.ceil(length / SHORT_LINE_CHARACTERS), 0),
    isPartial: files.includes(undefined),
  };
}

export function joinLines(parts: readonly Lines[]): Lines {
  return {
    groups: parts.flatMap(({ groups }) => groups),
    damage: parts.flatMap(({ damage }) => damage),
    cost: parts.reduce((sum, { cost }) => sum + cost, 0),
    isPartial: parts.some(({ isPartial }) => isPartial),
  };
}

/** Parses the lines whose type is wanted. */
export function parseLines({ groups, ...outcome }: Lines, wants: (type: string) => boolean): Reading {
  const events: LedgerEvent[] = [];
  for (const [type, lines] of groups) {
    if (!wants(type)) continue;
    for (const line of lines) events.push(JSON.parse(line));
  }
  return { ...outcome, events: inLedgerOrder(events) };
}

/**
 * Packing and publishing move events out of files of their own. Gives what has `arrived` less the events of the files
 * that have `left`, or undefined if one of those files is not accounted for.
 */
export function withoutMoved(arrived: Lines, left: Listing): Lines | undefined {
  const lineCount = arrived.groups.reduce((sum, [, lines]) => sum + lines.length, 0);
  const names: string[] = [];
  for (const inFolder of Object.values(left)) {
    if (inFolder !== "") names.push(...inFolder.split("/"));
    if (names.length > lineCount) return undefined;
  }
  // The name of a one-event file has the start of that event's hash. Each hash is struck off when its line is found.
  const unseen = new Set(names.map(hashInName));
  const isFresh = (line: string): boolean => !unseen.delete(hashOfLine(line).slice(0, NAME_HASH_DIGITS));
  const groups: Lines["groups"] = arrived.groups.map(([type, lines]) => [type, lines.filter(isFresh)]);
  return unseen.size === 0 ? { ...arrived, groups } : undefined;
}
