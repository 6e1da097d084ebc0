import { HELD_SOURCE_BYTES_MAX, HELD_SOURCE_FILES_MAX } from "../../base/limits.ts";
import { isNotebook, languageOf } from "../../code/language.ts";
import { type Snapshot, statFile } from "./snapshot.ts";

/** Few enough that the command's output is not kept waiting. */
const FILES_AT_ONCE = 50;
/** No interpreter loads its script and has it edited sooner. */
const START_MS = 10;

/**
 * Reads the project's source into the snapshot while the command starts, the most recently changed first. If someone
 * edits a file during the run, that is the only record of what the run loaded. Dispose of the result to stop.
 */
export function holdSource(root: string, { stats, held }: Snapshot): Disposable {
  const queue = [...stats].filter(([path, { isFile }]) => isFile && (languageOf(path) || isNotebook(path)))
    .sort(([, a], [, b]) => b.changedMs - a.changedMs).slice(0, HELD_SOURCE_FILES_MAX);
  let room = HELD_SOURCE_BYTES_MAX;
  let timer = setTimeout(holdSome, START_MS);

  function holdSome(): void {
    for (const [path, { bytes, stamp }] of queue.splice(0, FILES_AT_ONCE)) {
      if (bytes > room) continue;
      try {
        const content = Deno.readFileSync(`${root}/${path}`);
        if (statFile(root, path)?.stamp === stamp) held.set(path, content);
        room -= bytes;
      } catch { /* Gone or unreadable. An edit during the run then makes the run permanently stale. */ }
    }
    if (queue.length > 0) timer = setTimeout(holdSome);
  }

  return { [Symbol.dispose]: () => clearTimeout(timer) };
}
