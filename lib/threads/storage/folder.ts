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
/** Fewer changed files than this are parsed again sooner than the cache is written. */
const FILES_PER_SAVE = 8;

const remembered = new Map<string, ThreadFile>();
/** For each folder, the facts of its files as JSON, which other processes get too. */
const savedFacts = new Map<string, StatCache>();

/** Any Markdown file of a threads folder; undefined if it is missing. An unchanged file costs one stat. */
export function readThreadFile(path: string, saved?: StatCache): ThreadFile | undefined {
  const stat = ifPresent(() => Deno.statSync(path));
  const stamp = stat && settledStamp(stat);
  const known = remembered.get(path);
  if (stamp !== undefined && known?.stamp === stamp) return known;
  const facts = saved?.get(path, stamp);
  let file: ThreadFile;
  if (facts !== undefined) file = new ThreadFile(path, JSON.parse(facts) as FileFacts);
  else {
    const text = stat && readText(path);
    if (text === undefined) return void remembered.delete(path);
    file = known?.wasReadAs(text) ? known : new ThreadFile(path, { text });
  }
  file.stamp = stamp;
  remembered.set(path, file);
  return file;
}

export function threadNames(folder: string): string[] {
  // Resolving a missing folder would look at its parent, which may lie outside the sandbox.
  if (!ifPresent(() => Deno.statSync(folder))) return [];
  return listFolder(folder).filter(({ name, isDirectory }) => !isDirectory && isThreadName(name))
    .map(({ name }) => name).sort();
}

/** Every thread of a folder. One that cannot be read does not hide the others. */
export function readFolder(folder: string, saved?: StatCache): { files: ThreadFile[]; damaged: DamagedFile[] } {
  const files: ThreadFile[] = [];
  const damaged: DamagedFile[] = [];
  for (const name of threadNames(folder)) {
    try {
      const file = readThreadFile(`${folder}/${name}`, saved);
      if (file?.isThread) files.push(file);
    } catch (thrown) {
      damaged.push({ name, error: asCockpitError(thrown) });
    }
  }
  return { files, damaged };
}

/** As `readFolder`, for those who mostly want outlines: a new process gets them from the cache. */
export function surveyFolder(folder: string, cache: Cache): ReturnType<typeof readFolder> {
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
