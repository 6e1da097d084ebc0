import { LOG_BYTES_MAX, LOG_TAIL_BYTES } from "../../base/limits.ts";
import { PRIVATE_FOLDER_MODE, renameOver } from "../../platform/file_system.ts";
import { confined, ifPresent, removeIfPresent, writeAll } from "../../store/files.ts";
import { asSeen } from "../values/screen.ts";
import { runFolder } from "./invocation.ts";

/** The latest part of all that a command prints, in two files that take turns, so that it never fills the disk. */
export class RunLog {
  readonly #path: string;
  #file: Deno.FsFile;
  #bytes = 0;

  constructor(root: string, id: string) {
    Deno.mkdirSync(confined(runFolder(root, id), "write"), { recursive: true, mode: PRIVATE_FOLDER_MODE });
    this.#path = `${runFolder(root, id)}/output.log`;
    this.#file = Deno.createSync(this.#path);
  }

  add(chunk: Uint8Array): void {
    try {
      if (this.#bytes >= LOG_BYTES_MAX) {
        renameOver(this.#path, `${this.#path}.1`);
        const full = this.#file;
        this.#file = Deno.createSync(this.#path);
        this.#bytes = 0;
        full.close();
      }
      this.#bytes += chunk.length;
      writeAll(this.#file, chunk);
    } catch { /* A full disk, or a command that cleaned the folder, must not stop the command. */ }
  }

  [Symbol.dispose](): void {
    this.#file.close();
  }
}

export function dropLog(root: string, id: string): void {
  for (const suffix of ["", ".1"]) removeIfPresent(`${runFolder(root, id)}/output.log${suffix}`);
}

/** The end of what a run has printed, if it ran in this worktree. */
export function logTail(root: string, id: string, bytesMax = LOG_TAIL_BYTES): string {
  const ends = [".1", ""].map((suffix) => {
    using file = ifPresent(() => Deno.openSync(confined(`${runFolder(root, id)}/output.log${suffix}`, "read")));
    file?.seekSync(Math.max(0, file.statSync().size - bytesMax), Deno.SeekMode.Start);
    const bytes = new Uint8Array(bytesMax);
    return new TextDecoder().decode(bytes.subarray(0, file?.readSync(bytes) ?? 0));
  });
  return asSeen(ends.join("").slice(-bytesMax)).trimEnd();
}
