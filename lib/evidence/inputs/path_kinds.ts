// What a path is, apart from its content: a file, a folder, or a file that can be started as a program.

import { localConfigText } from "../../git/config.ts";
import { HAS_FILE_MODES } from "../../platform/file_system.ts";
import { isExecutable, statIfPresent } from "../../store/files.ts";
import type { Present } from "./present.ts";

/** Linux reads no more than this of a `#!` line. */
const START_BYTES = 256;
/** The system takes a byte order mark for text, and a carriage return for part of the interpreter's name. */
const BROKEN_SHEBANG = /^(\xef\xbb\xbf#!|#![^\n]*\r\n)/;

export function infoOf(path: string, present: Present): Deno.FileInfo | undefined {
  return present.once(`info of ${path}`, () => statIfPresent(`${present.root}/${path}`));
}

/** The first bytes of a file, one character for each. Empty if the file is gone or unreadable. */
export function startOf(path: string, present: Present): string {
  return present.once(`start of ${path}`, () => {
    try {
      using file = Deno.openSync(`${present.root}/${path}`);
      const bytes = new Uint8Array(START_BYTES);
      return String.fromCharCode(...bytes.subarray(0, file.readSync(bytes) ?? 0));
    } catch {
      return "";
    }
  });
}

/** False on a disk that shows all files as executable, or none. Git finds that out when it makes a clone. */
export function keepsFileModes(present: Present): boolean {
  return present.once(
    "keeps file modes",
    () => HAS_FILE_MODES && !/^\s*filemode\s*=\s*false/im.test(localConfigText(present.workspace.git)),
  );
}

/** What keeps the system from starting this file, if anything does. */
export function obstacleToStarting(path: string, present: Present): "mode" | "first line" | undefined {
  if (!isExecutable(infoOf(path, present))) return "mode";
  return BROKEN_SHEBANG.test(startOf(path, present)) ? "first line" : undefined;
}
