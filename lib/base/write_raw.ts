export type Stream = typeof Deno.stdout;

const encoder = new TextEncoder();

/** Writes all of the text before it returns. */
export function writeRaw(stream: Stream, text: string): void {
  const bytes = encoder.encode(text);
  for (let written = 0; written < bytes.length;) {
    try {
      written += stream.writeSync(bytes.subarray(written));
    } catch (error) {
      // The reader has left, as `head` does; a pipe that a parent made non-blocking is merely full.
      if (error instanceof Deno.errors.BrokenPipe) return;
      if (!(error instanceof Deno.errors.WouldBlock)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
