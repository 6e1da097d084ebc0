// Tells from a file's stat whether it has changed, so that an unchanged one need not be read again.

import { systemClock } from "../base/clock.ts";
import { RACY_WINDOW_MS } from "../base/limits.ts";
import { ifPresent, statThroughLinks } from "./files.ts";

/** Opens and closes the saved text, so that a torn one is dropped. */
const FORMAT = "hashes-1";

/** Everything in a stat that changes when the content does. */
export function stampOf(stat: Deno.FileInfo): string {
  return `${stat.size}:${stat.mtime?.getTime()}:${stat.ctime?.getTime()}:${stat.ino}`;
}

/** Changes when any of these files does, or comes or goes. It is empty for one file that is missing. */
export function stampAt(...paths: string[]): string {
  return paths.map((path) => ifPresent(() => stampOf(Deno.statSync(path)))).join();
}

/**
 * A stamp that may stand for the content. It is undefined while the file is so fresh that another write could leave the
 * same stat. Take it before reading the file: a stamp taken later might vouch for content that has changed since.
 */
export function settledStamp(stat: Deno.FileInfo, nowMs: number = systemClock()): string | undefined {
  if (!stat.mtime) return undefined;
  const changedMs = Math.max(stat.mtime.getTime(), stat.ctime?.getTime() ?? 0);
  return changedMs < nowMs - RACY_WINDOW_MS ? stampOf(stat) : undefined;
}

/** The settled stamp of the file that a path leads to; undefined too if there is none. */
export function settledStampAt(path: string): string | undefined {
  const stat = statThroughLinks(path);
  return stat && settledStamp(stat);
}

/** Where a stat cache is kept between processes. Neither function may throw. */
export interface CacheFile {
  read(): string | undefined;
  /** False if it could not be saved. */
  write(text: string): boolean;
}

/** Searches that start over at the top of the saved text. About this many take as long as making a map of it. */
const RESTARTS_MAX = 8;

/**
 * One text for each file, such as its hash, for as long as the file has the same stamp. A text cannot hold a NUL.
 *
 * Most calls change nothing, and ask for a few files or for many in sorted order. So entries are saved sorted, and are
 * looked for in the saved text, onward from the last one found. That is several times quicker than making a map.
 */
export class StatCache {
  /** Paths and entries in turn, between NULs. Read on first use. */
  #saved: string | undefined;
  #position = 0;
  #restarts = 0;
  /** Path to "stamp text". Once it is made, it takes the place of the saved text. */
  #entries: Map<string, string> | undefined;
  #unsaved = 0;

  constructor(private readonly file: CacheFile) {}

  /** What was kept for the file when it had this stamp. */
  get(path: string, stamp: string | undefined): string | undefined {
    if (stamp === undefined) return undefined;
    const entry = this.#find(path);
    return entry?.[stamp.length] === " " && entry.startsWith(stamp) ? entry.slice(stamp.length + 1) : undefined;
  }

  /** `settled` comes from `settledStamp`. Without one, nothing is kept. */
  keep(path: string, settled: string | undefined, text: string): void {
    if (settled === undefined) return;
    this.#loaded().set(path, `${settled} ${text}`);
    this.#unsaved++;
  }

  /** What was kept for the file when it had this stamp, or else what `make` gives, which is then kept. */
  remember(path: string, settled: string | undefined, make: () => string): string {
    let text = this.get(path, settled);
    if (text === undefined) {
      text = make();
      this.keep(path, settled, text);
    }
    return text;
  }

  /** For a file that has gone. That alone is no reason to load the cache. */
  forget(path: string): void {
    if (this.#saved === undefined || this.#find(path) === undefined) return;
    this.#loaded().delete(path);
    this.#unsaved++;
  }

  /** For a caller that has listed all the files that are left. It does nothing while the cache has not grown. */
  forgetAllBut(paths: ReadonlySet<string>): void {
    for (const path of this.#entries?.keys() ?? []) if (!paths.has(path)) this.forget(path);
  }

  /** Shares what was learnt with other processes, once that many entries have changed. */
  save(changesMin = 1): void {
    if (this.#unsaved < changesMin) return;
    this.#unsaved = 0;
    const fields = [FORMAT];
    const entries = this.#loaded();
    for (const path of [...entries.keys()].sort()) fields.push(path, entries.get(path)!);
    this.file.write([...fields, FORMAT].join("\0"));
  }

  #find(path: string): string | undefined {
    if (this.#entries || this.#restarts > RESTARTS_MAX) return this.#loaded().get(path);
    const saved = this.#savedText();
    const key = `\0${path}\0`;
    let at = saved.indexOf(key, this.#position);
    if (at < 0) {
      this.#restarts++;
      at = saved.indexOf(key);
    }
    if (at < 0) return undefined;
    this.#position = saved.indexOf("\0", at + key.length);
    return saved.slice(at + key.length, this.#position);
  }

  #savedText(): string {
    if (this.#saved === undefined) {
      const text = this.file.read() ?? "";
      this.#saved = text.startsWith(`${FORMAT}\0`) && text.endsWith(`\0${FORMAT}`) ? text : "";
    }
    return this.#saved;
  }

  #loaded(): Map<string, string> {
    if (this.#entries) return this.#entries;
    const fields = this.#savedText().split("\0");
    this.#saved = "";
    this.#entries = new Map();
    for (let at = 1; at + 2 < fields.length; at += 2) this.#entries.set(fields[at]!, fields[at + 1]!);
    return this.#entries;
  }
}
