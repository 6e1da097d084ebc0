import { basename } from "pathe";
import { asCockpitError, CockpitError } from "../base/errors.ts";
import { ifPresent, listFolder, settledStamp } from "../store/files.ts";
import { readText } from "../store/text_file.ts";
import { conflictLine } from "./format/fences.ts";
import { isThread, parseThread } from "./format/parse.ts";
import type { Thread } from "./format/thread.ts";
import { isThreadName, topicOfFile } from "./topic.ts";

export interface ThreadFile {
  name: string;
  topic: string;
  text: string;
  thread: Thread;
  /** Stands for the text in any process; undefined while the file is too fresh for its stat to be trusted. */
  stamp: string | undefined;
}

export interface DamagedFile {
  name: string;
  error: CockpitError;
}

const remembered = new Map<string, ThreadFile>();

/** Any Markdown file of a threads folder; undefined if it is missing. An unchanged file costs one stat. */
export function readThreadFile(path: string): ThreadFile | undefined {
  const stat = ifPresent(() => Deno.statSync(path));
  const stamp = stat && settledStamp(stat);
  const known = remembered.get(path);
  if (stamp !== undefined && known?.stamp === stamp) return known;
  const text = stat && readText(path);
  if (text === undefined) return void remembered.delete(path);
  const file = known?.text === text ? known : threadFileOf(path, text);
  remembered.set(path, file);
  return Object.assign(file, { stamp });
}

/** Refuses text that git left in conflict, where the two sides would be read as one. */
export function threadFileOf(path: string, text: string): ThreadFile {
  const line = conflictLine(text);
  if (line !== undefined) {
    const hint = "Run `cockpit resolve`, or settle the conflict by hand; the file was left as it is";
    throw new CockpitError("damaged", `${path}:${line} has a merge conflict marker`, hint);
  }
  const name = basename(path);
  const thread = parseThread(text, name.normalize("NFC"));
  return { name, topic: topicOfFile(name, thread.topic), text, thread, stamp: undefined };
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
      if (file && isThread(file.thread)) files.push(file);
    } catch (thrown) {
      damaged.push({ name, error: asCockpitError(thrown) });
    }
  }
  return { files, damaged };
}
