import { COPY_BYTES_MAX, LOG_BYTES_MAX, LOG_TAIL_BYTES, LOGS_KEPT } from "../../base/limits.ts";
import { confined, ifPresent, writeAll } from "../../store/files.ts";
import { removeIfPresent } from "./copies.ts";
import { runFolder } from "./invocation.ts";

/** The latest part of all that a command prints, in two files that take turns, so that it never fills the disk. */
export class RunLog {
  readonly #path: string;
  #file: Deno.FsFile;
  #bytes = 0;

  constructor(root: string, id: string) {
    Deno.mkdirSync(confined(runFolder(root, id), "write"), { recursive: true, mode: 0o700 });
    this.#path = `${runFolder(root, id)}/output.log`;
    this.#file = Deno.createSync(this.#path);
  }

  add(chunk: Uint8Array): void {
    try {
      if (this.#bytes >= LOG_BYTES_MAX) {
        Deno.renameSync(this.#path, `${this.#path}.1`);
        const full = this.#file;
        [this.#file, this.#bytes] = [Deno.createSync(this.#path), 0];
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

/** Keeps the logs of the latest runs. `ids` is oldest first. */
export function dropOldLogs(root: string, ids: string[]): void {
  for (const id of ids.slice(0, -LOGS_KEPT)) {
    for (const suffix of ["", ".1"]) removeIfPresent(`${runFolder(root, id)}/output.log${suffix}`);
  }
}

/** The end of what a run has printed, if it ran in this worktree and not straight to a terminal. */
export function logTail(root: string, id: string): string {
  const ends = [".1", ""].map((suffix) => {
    using file = ifPresent(() => Deno.openSync(confined(`${runFolder(root, id)}/output.log${suffix}`, "read")));
    file?.seekSync(Math.max(0, file.statSync().size - LOG_TAIL_BYTES), Deno.SeekMode.Start);
    const bytes = new Uint8Array(LOG_TAIL_BYTES);
    return new TextDecoder().decode(bytes.subarray(0, file?.readSync(bytes) ?? 0));
  });
  // A progress bar redraws its line; only the last drawing shows.
  return ends.join("").slice(-LOG_TAIL_BYTES).replace(/^.*\r(?=[^\n])/gm, "").trimEnd();
}

/** Standard output as evidence: all of it, or its two ends. */
export class StdoutCapture {
  bytes = 0;
  readonly #head: Uint8Array[] = [];
  readonly #tail: Uint8Array[] = [];
  #tailBytes = 0;
  cut = false;

  add(chunk: Uint8Array): void {
    const inHead = this.bytes < COPY_BYTES_MAX / 2;
    this.bytes += chunk.length;
    (inHead ? this.#head : this.#tail).push(chunk);
    if (!inHead) this.#tailBytes += chunk.length;
    while (this.#tailBytes > COPY_BYTES_MAX / 2) {
      this.#tailBytes -= this.#tail.shift()!.length;
      this.cut = true;
    }
  }

  /** A cut drops the lines that it runs through, so that no half of a number can be cited. */
  async content(): Promise<Uint8Array<ArrayBuffer>> {
    const join = (parts: (Uint8Array | string)[]) => new Blob(parts as BlobPart[]).bytes();
    const [head, tail] = [await join(this.#head), await join(this.#tail)];
    if (!this.cut) return join([head, tail]);
    const resume = tail.indexOf(10) + 1 || tail.length;
    return join([head.subarray(0, head.lastIndexOf(10) + 1), "[…]\n", tail.subarray(resume)]);
  }
}
