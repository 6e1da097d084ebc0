// What file systems do differently.

import { IS_LINUX, IS_WINDOWS } from "./os.ts";
import { trustedPath } from "./search_path.ts";

/** Whether files have permission bits that mean something. */
export const HAS_FILE_MODES = !IS_WINDOWS;

/** Whether one watch covers a whole tree. Linux needs one for each folder, and allows only so many. */
export const WATCHES_WHOLE_TREES = !IS_LINUX;

/** Windows has no `touch`, and refuses to replace a file that is open. */
export const CAN_WATCH_ACCESS_TIMES = !IS_WINDOWS;

/** Sets the access time of files, and nothing else of them. `time` is local, as YYYYMMDDhhmm. */
export async function setAccessTimes(paths: string[], time: string): Promise<void> {
  // The runtime's own call would also round the time of the last write, which `make` and git compare.
  const args = ["-c", "-a", "-t", time, ...paths];
  await new Deno.Command("touch", { args, env: { PATH: trustedPath() }, stdin: "null" }).output();
}

/** Makes the names in a folder survive a power cut. Windows cannot open a folder, and journals its names anyway. */
export function syncFolder(folder: string): void {
  if (IS_WINDOWS) return;
  using handle = Deno.openSync(folder);
  handle.syncSync();
}

/** Windows refuses while a scanner or an editor has the target open, which lasts milliseconds. */
export function renameOver(from: string, to: string): void {
  for (let pauseMs = 1;; pauseMs *= 2) {
    try {
      return Deno.renameSync(from, to);
    } catch (error) {
      if (!IS_WINDOWS || pauseMs > 1000 || error instanceof Deno.errors.NotFound) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
    }
  }
}
