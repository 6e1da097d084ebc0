// Where no observer sees a command's reads, a result that it computed again looks just like one that it read and wrote
// back. The file's access time tells them apart.

import { READ_WATCHED_FILES_MAX } from "../../base/limits.ts";
import { CAN_WATCH_ACCESS_TIMES, setAccessTimes } from "../../platform/file_system.ts";
import { restat, type Snapshot } from "../record/snapshot.ts";
import { type RunRecord, sweepKey } from "../runs/run_record.ts";

/** Disks that keep access times lazily still note the first read after one as old as this. */
const LONG_AGO = "197001030000";
const LONG_AGO_ENDS_MS = Date.UTC(1971, 0);

/** The files that the same script left in earlier runs that were not fully observed, newest first. */
export function unobservedOutputs(draft: RunRecord, earlier: readonly RunRecord[], { stats }: Snapshot): string[] {
  const alike = earlier.filter((run) => run.observers.includes("tree") && sweepKey(run) === sweepKey(draft));
  const paths = alike.reverse().flatMap(({ outputs = {} }) =>
    Object.keys(outputs).filter((path) => !outputs[path]!.guessed)
  );
  return [...new Set(paths)].filter((path) => stats.get(path)?.isFile).slice(0, READ_WATCHED_FILES_MAX);
}

export class ReadWatch implements Disposable {
  /** Kept open, so that the old file can still be asked after a new one has been renamed over it. */
  readonly #files = new Map<string, Deno.FsFile>();

  /** Sets back the access time of these files, and nothing else of them. */
  async start(root: string, paths: string[], before: Snapshot): Promise<void> {
    if (paths.length === 0 || !CAN_WATCH_ACCESS_TIMES) return;
    try {
      await setAccessTimes(paths.map((path) => `${root}/${path}`), LONG_AGO);
      for (const path of paths) this.#files.set(path, Deno.openSync(`${root}/${path}`));
    } catch { /* The files that are not watched may then have been read. */ }
    restat(root, paths, before);
  }

  /** The files that surely nobody has read since the start. Ask before cockpit itself reads them. */
  unread(): Set<string> {
    const isUnread = (file: Deno.FsFile): boolean => (file.statSync().atime?.getTime() ?? Infinity) < LONG_AGO_ENDS_MS;
    const unread = new Set<string>();
    for (const [path, file] of this.#files) {
      if (!isUnread(file)) continue;
      // A disk that keeps no access times shows no read either, so prove that it would have shown one.
      file.readSync(new Uint8Array(1));
      if (!isUnread(file)) unread.add(path);
    }
    return unread;
  }

  [Symbol.dispose](): void {
    for (const file of this.#files.values()) file.close();
  }
}
