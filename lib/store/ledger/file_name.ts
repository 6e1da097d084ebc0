// A ledger file is `<folder>/<clock>-<hash>.jsonl`. The clock of its last event lets a reader find the newest events
// without opening old files. Folders hold a range of clocks, so old ones stop changing and need not be listed again.

import { hashText } from "../../base/hash.ts";
import { compareEvents, type LedgerEvent, type SealedEvent } from "./event.ts";

const CLOCKS_PER_FOLDER = 250;

/** How much of the hash a file's name has. */
export const NAME_HASH_DIGITS = 16;

/** Ends the name by which a listing knows a file of the board's home, since this worktree may have one of that name. */
export const IN_HOME = "~";

export function withoutHomeMark(file: string): string {
  return file.endsWith(IN_HOME) ? file.slice(0, -IN_HOME.length) : file;
}

/** The name of the file that holds exactly these events, in this order. */
export function fileNameOf(events: readonly Pick<LedgerEvent, "clock" | "hash">[]): string {
  const last = events.at(-1)!;
  // Each hash covers its line, so this covers the file, whatever its line ends.
  const hash = events.length === 1 ? last.hash : hashText(events.map((event) => event.hash).join(""));
  return placeInLedger(`${String(last.clock).padStart(7, "0")}-${hash.slice(0, NAME_HASH_DIGITS)}.jsonl`);
}

/** The part of a file's name that comes from the hash. */
export function hashInName(name: string): string {
  return withoutHomeMark(name).slice(name.indexOf("-") + 1, -".jsonl".length);
}

/** The file that holds these events, each once and in ledger order. */
export function fileHolding(sealed: readonly SealedEvent[]): { name: string; text: string } {
  const unique = new Map(sealed.map((one) => [one.event.id, one]));
  const sorted = [...unique.values()].sort((a, b) => compareEvents(a.event, b.event));
  return { name: fileNameOf(sorted.map(({ event }) => event)), text: sorted.map(({ line }) => `${line}\n`).join("") };
}

/** A file's name with its folder. */
export function placeInLedger(name: string): string {
  return `${String(Math.floor(parseInt(name) / CLOCKS_PER_FOLDER)).padStart(4, "0")}/${name}`;
}

/** The highest clock that a file can hold. A file that someone named otherwise can hold any. */
export function lastClockOf(file: string): number {
  return Number(/^\d+\/(\d+)-[0-9a-f]{16}\.jsonl$/.exec(withoutHomeMark(file))?.[1] ?? Infinity);
}

/** False for a file that someone named otherwise. Its name then says nothing about its content. */
export function isNamedByHash(file: string): boolean {
  return lastClockOf(file) !== Infinity;
}

/** The lowest clock that the name of a file in a folder can have. */
export function firstClockOfFolder(folder: string): number {
  return /^\d+$/.test(folder) ? Number(folder) * CLOCKS_PER_FOLDER : 0;
}

/** The highest clock that a folder can hold. */
export function lastClockOfFolder(folder: string): number {
  return /^\d+$/.test(folder) ? (Number(folder) + 1) * CLOCKS_PER_FOLDER - 1 : Infinity;
}

/** For `.context/.gitignore`. Without it, git would drop the ledger of a project that ignores *.jsonl for its data. */
export const KEEP_LEDGER_RULE = "!/ledger/**/*.jsonl";
