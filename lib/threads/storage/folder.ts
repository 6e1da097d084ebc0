import { asCockpitError, type CockpitError } from "../../base/errors.ts";
import { hashText } from "../../base/hash.ts";
import type { Cache } from "../../store/cache.ts";
import { ifPresent, listFolder, settledStamp } from "../../store/files.ts";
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
/** For each folder, the stamps of the files in its cache. */
const savedStamps = new Map<string, Set<string | undefined>>();

/** Any Markdown file of a threads folder; undefined if it is missing. An unchanged file costs one stat. */
export function readThreadFile(path: string): ThreadFile | undefined {
  const stat = ifPresent(() => Deno.statSync(path));
  const stamp = stat && settledStamp(stat);
  const known = remembered.get(path);
  if (stamp !== undefined && known?.stamp === stamp) return known;
  const text = stat && readText(path);
  if (text === undefined) return void remembered.delete(path);
  const file = known?.wasReadAs(text) ? known : new ThreadFile(path, { text });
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
export function readFolder(folder: string): { files: ThreadFile[]; damaged: DamagedFile[] } {
  const files: ThreadFile[] = [];
  const damaged: DamagedFile[] = [];
  for (const name of threadNames(folder)) {
    try {
      const file = readThreadFile(`${folder}/${name}`);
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
  if (!savedStamps.has(folder)) {
    const cached = cache.read<[name: string, FileFacts][]>(cacheName, CACHE_VERSION) ?? [];
    for (const [name, facts] of cached) {
      remembered.getOrInsertComputed(`${folder}/${name}`, (path) => new ThreadFile(path, facts));
    }
    savedStamps.set(folder, new Set(cached.map(([, facts]) => facts.stamp)));
  }
  const found = readFolder(folder);
  const settled = found.files.filter(({ stamp }) => stamp !== undefined);
  if (settled.filter(({ stamp }) => !savedStamps.get(folder)!.has(stamp)).length >= FILES_PER_SAVE) {
    cache.write(cacheName, CACHE_VERSION, settled.map((file) => [file.name, file]));
    savedStamps.set(folder, new Set(settled.map(({ stamp }) => stamp)));
  }
  return found;
}
