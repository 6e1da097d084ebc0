import { IS_LINUX, IS_WINDOWS } from "./os.ts";
import { trustedPath } from "./search_path.ts";

const INPUT_CHUNK_BYTES = 64 * 1024;

/** What a standard stream is connected to. `other` is a terminal, a socket or the null device. */
export type StreamEnd = { kind: "file" | "pipe" | "other"; inode?: number };

/** What standard input, output and error are connected to, in that order. */
export function standardStreams(): StreamEnd[] {
  // Importing the module would also load Node's streams.
  const { fstatSync } = process.getBuiltinModule("node:fs");
  return [0, 1, 2].map((descriptor): StreamEnd => {
    if (IS_WINDOWS && isWindowsPipe(descriptor)) return { kind: "pipe" };
    try {
      const info = fstatSync(descriptor);
      if (info.isFile()) return { kind: "file", inode: info.ino };
      return info.isFIFO() ? { kind: "pipe", inode: info.ino } : { kind: "other" };
    } catch (error) {
      // Windows describes only files on a disk.
      if (!IS_WINDOWS) throw error;
      return { kind: "other" };
    }
  });
}

/** The file that standard input comes from. Only Linux tells, and the sandbox keeps this process itself from asking. */
export function pathOfInput(): string | undefined {
  if (!IS_LINUX) return undefined;
  const args = ["--canonicalize-existing", "--no-newline", "/proc/self/fd/0"];
  const env = { PATH: trustedPath() };
  try {
    const { success, stdout } = new Deno.Command("readlink", { args, env, stdin: "inherit" }).outputSync();
    const path = new TextDecoder().decode(stdout);
    // A job queue feeds the job's script to its shell, and every command there inherits that.
    return success && !path.startsWith("/var/spool/") ? path : undefined;
  } catch {
    return undefined;
  }
}

/** Nothing public asks Windows for a handle's type. This is how `process.stdin` does it, without opening the stream. */
function isWindowsPipe(descriptor: number): boolean {
  type Bindings = { binding(name: "util"): { guessHandleType(descriptor: number): string } };
  const { process } = globalThis as unknown as { process: Bindings };
  return process.binding("util").guessHandleType(descriptor) === "PIPE";
}

/** As `Deno.stdin.readable`, without the cost of loading streams. Each chunk is good until the next is asked for. */
export async function* inputChunks(): AsyncGenerator<Uint8Array> {
  const buffer = new Uint8Array(INPUT_CHUNK_BYTES);
  for (;;) {
    const count = await Deno.stdin.read(buffer);
    if (count === null) return;
    yield buffer.subarray(0, count);
  }
}
