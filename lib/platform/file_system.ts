// What file systems do differently.

import { basename } from "pathe";
import { CockpitError } from "../base/errors.ts";
import { byteLength } from "../base/text.ts";
import { IS_LINUX, IS_MACOS, IS_WINDOWS } from "./os.ts";
import { trustedPath } from "./search_path.ts";

/** Whether files have permission bits that mean something. */
export const HAS_FILE_MODES = !IS_WINDOWS;

/** For what only the user may read. Windows ignores both: there a file is as private as the folder that it is made in. */
export const PRIVATE_FILE_MODE = 0o600;
export const PRIVATE_FOLDER_MODE = 0o700;

/** Whether `Data.csv` may open `data.csv`. It does on the usual disks of these systems. */
export const MAY_IGNORE_CASE = IS_WINDOWS || IS_MACOS;

/** Whether one watch covers a whole tree. Linux needs one for each folder, and allows only so many. */
export const WATCHES_WHOLE_TREES = !IS_LINUX;

/** Windows has no `touch`, and refuses to replace a file that is open. */
export const CAN_WATCH_ACCESS_TIMES = !IS_WINDOWS;

const PATH_LENGTH_MAX = 4096;
const NAME_LENGTH_MAX = 255;

/** Whether a path is too long for any file to have it. Windows allows longer ones, but only to programs that ask. */
export function isPathTooLong(path: string): boolean {
  return path.length > PATH_LENGTH_MAX;
}

/** The same for one name in a path. Linux counts bytes, and the others characters. */
export function isNameTooLong(name: string): boolean {
  // No character takes more than three bytes for each unit of `length`.
  if (name.length * 3 <= NAME_LENGTH_MAX) return false;
  return (IS_LINUX ? byteLength(name) : name.length) > NAME_LENGTH_MAX;
}

/** Whether nothing is at a path. Windows has another error for a name that it does not allow, such as `*.py`. */
export function isNotFound(error: unknown): boolean {
  return error instanceof Deno.errors.NotFound || IS_WINDOWS && codeOf(error) === "ENOENT";
}

function codeOf(error: unknown): string {
  return (error as { code?: string } | undefined)?.code ?? "";
}

/** The last name of a path, in the case that the disk keeps it in. A link's name, or a missing one, stays as given. */
export function storedName(path: string): string {
  try {
    return basename(Deno.lstatSync(path).isSymlink ? path : Deno.realPathSync(path));
  } catch {
    return basename(path);
  }
}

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
      if (!IS_WINDOWS || !["EPERM", "EACCES", "EBUSY"].includes(codeOf(error))) throw error;
      if (pauseMs > 1000) {
        const message = `Cannot write ${to}: another program has it open, or it is read-only`;
        throw new CockpitError("unavailable", message, "Close it there, then retry", { cause: error });
      }
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
    }
  }
}
