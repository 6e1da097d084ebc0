import { asCockpitError, type CockpitError } from "../../base/errors.ts";
import { hashText } from "../../base/hash.ts";
import type { Cache } from "../../store/cache.ts";
import { ifPresent, listFolder } from "../../store/files.ts";
import { settledStamp, StatCache } from "../../store/stat_cache.ts";
import { readText } from "../../store/text_file.ts";
import { isThreadName } from "../topic.ts";
import { type FileFacts, ThreadFile } from "./thread_file.ts";

export interface DamagedFile {
  name: string;
  error: CockpitError;
}

const CACHE_VERSION = 2;
/** With fewer changed files than this, parsing them again is quicker than rewriting the cache. */
const FILES_PER_SAVE = 8;

/** The last version that this process has read of each file, by path. */
const remembered = new Map<string, ThreadFile>();
/** For each folder, the facts of its files as JSON, which other processes get too. */
const savedFacts = new Map<string, StatCache>();

export interface ReadOptions {
  /** Facts that another process has saved. */
  saved?: StatCache;
  /** A write passes its own reader, so that the file is read once and not twice. */
  read?: (path: string) => string | undefined;
}

/** Any Markdown file of a threads folder; undefined if it is missing. An unchanged file costs one stat. */
export function readThreadFile(path: string, { saved, read = readText }: ReadOptions = {}): ThreadFile | undefined {
  const stat = ifPresent(() => Deno.statSync(path));
  const stamp = stat && settledStamp(stat);
  const known = remembered.get(path);
  if (stamp !== undefined && known?.stamp === stamp) return known;
  const facts = saved?.get(path, stamp);
  if (facts !== undefined) return remember(new ThreadFile(path, JSON.parse(facts) as FileFacts), stamp);
  const text = stat && read(path);
  if (text !== undefined) return remember(known?.withText(text) ?? new ThreadFile(path, { text }), stamp);
  remembered.delete(path);
  return undefined;
}

function remember(file: ThreadFile, stamp: string | undefined): ThreadFile {
  file.stamp = stamp;
  remembered.set(file.path, file);
  return file;
}

export function threadNames(folder: string): string[] {
  // Resolving a missing folder would look at its parent, which may lie outside the sandbox.
  if (!ifPresent(() => Deno.statSync(folder))) return [];
  return listFolder(folder).filter(({ name, isDirectory }) => !isDirectory && isThreadName(name))
    .map(({ name }) => name).sort();
}

export interface FolderContents {
  files: ThreadFile[];
  damaged: DamagedFile[];
}

/** Every thread of a folder. One that cannot be read does not hide the others. */
export function readFolder(folder: string, saved?: StatCache): FolderContents {
  const files: ThreadFile[] = [];
  const damaged: DamagedFile[] = [];
  for (const name of threadNames(folder)) {
    try {
      const file = readThreadFile(`${folder}/${name}`, { saved });
      if (file?.isThread) files.push(file);
    } catch (thrown) {
      damaged.push({ name, error: asCockpitError(thrown) });
    }
  }
  return { files, damaged };
}

/** As `readFolder`, but with the outlines cached on disk, so that a new process need not parse unchanged files. */
export function surveyFolder(folder: string, cache: Cache): FolderContents {
  const cacheName = `threads-${hashText(folder).slice(0, 12)}`;
  const saved = savedFacts.getOrInsertComputed(folder, () => cache.openStatCache(cacheName, CACHE_VERSION));
  const found = readFolder(folder, saved);
  for (const file of found.files) {
    const { path, stamp } = file;
    if (stamp !== undefined && saved.get(path, stamp) === undefined) saved.keep(path, stamp, JSON.stringify(file));
  }
  saved.forgetAllBut(new Set(found.files.map(({ path }) => path)));
  saved.save(FILES_PER_SAVE);
  return found;
}
