// What cockpit notes for itself between calls, and can work out again. A power cut may tear such a file.

import { confined, readable, writeAll } from "./files.ts";
import { writeAtomic } from "./write_atomic.ts";

const SPACE = 0x20;

/** The stored members, over those of `defaults`. A file that is missing or cannot be read has none. */
export function readJson<T extends object>(path: string, defaults: T): T {
  try {
    return { ...defaults, ...JSON.parse(Deno.readTextFileSync(readable(path))) };
  } catch {
    return defaults;
  }
}

export function writeJsonIfAble(path: string, value: object): void {
  try {
    writeAtomic(path, JSON.stringify(value), { durable: false });
  } catch { /* The disk is read-only or full. */ }
}

/**
 * As `writeJsonIfAble`, for a file that changes with every write, and whose lock is held. It is written in place,
 * because on ext4 renaming over a file starts a flush, which costs as much as a durable write.
 */
export function overwriteJsonIfAble(path: string, value: object): void {
  try {
    using file = Deno.openSync(confined(path, "write"), { write: true, create: true });
    const json = new TextEncoder().encode(JSON.stringify(value));
    // Spaces cover the rest of a longer text, so that one call leaves the file whole.
    const bytes = new Uint8Array(Math.max(json.length, file.statSync().size)).fill(SPACE);
    bytes.set(json);
    writeAll(file, bytes);
  } catch { /* The disk is read-only or full. */ }
}
