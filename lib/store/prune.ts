// Removes files that cockpit can do without.

import { removeIfPresent, statIfPresent } from "./files.ts";
import { visibleEntries } from "./walk_tree.ts";

type AgedFile = { name: string; bytes: number; usedMs: number };

function filesOf(folder: string): AgedFile[] {
  return visibleEntries(folder).flatMap(({ name }) => {
    const info = statIfPresent(`${folder}/${name}`);
    return info?.isFile ? [{ name, bytes: info.size, usedMs: info.mtime?.getTime() ?? 0 }] : [];
  });
}

/** Drops a folder's oldest files, down to the limit. `needed` names those that stay, and count towards no limit. */
export function pruneFolder(
  folder: string,
  bytesMax: number,
  needed: () => ReadonlySet<string> = () => new Set(),
): void {
  const files = filesOf(folder);
  if (files.reduce((sum, { bytes }) => sum + bytes, 0) <= bytesMax) return;
  const kept = needed();
  let total = 0;
  for (const { name, bytes } of files.sort((a, b) => b.usedMs - a.usedMs)) {
    if (kept.has(name)) continue;
    total += bytes;
    if (total > bytesMax) removeIfPresent(`${folder}/${name}`);
  }
}

/** Drops a folder's files that were last written before that time, or only those whose names match. */
export function removeOlder(folder: string, timeMs: number, names = /./): void {
  for (const { name, usedMs } of filesOf(folder)) {
    if (usedMs < timeMs && names.test(name)) removeIfPresent(`${folder}/${name}`);
  }
}
