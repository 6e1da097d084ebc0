import { asCockpitError, CockpitError } from "./errors.ts";

export type Stream = typeof Deno.stdout;

const encoder = new TextEncoder();

let lostOutput: CockpitError | undefined;
let isOutputClosed = false;

/** The runtime hides a closed standard output, so only a launcher can tell. */
export function noteOutputClosed(): void {
  isOutputClosed = true;
}

/** Writes all of the text before it returns. A failure is noted, not thrown: its report could not be printed either. */
export function writeRaw(stream: Stream, text: string): void {
  if (isOutputClosed && text !== "") noteFailedWrite(stream, new Error("it is closed"));
  const bytes = encoder.encode(text);
  for (let written = 0; written < bytes.length;) {
    try {
      written += stream.writeSync(bytes.subarray(written));
    } catch (error) {
      if (!(error instanceof Deno.errors.WouldBlock)) return noteFailedWrite(stream, error);
      // A pipe that a parent made non-blocking is merely full. This sleeps for a millisecond.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Remembers that standard output is incomplete. A reader that has left, as `head` does, has all that it wanted. */
export function noteFailedWrite(stream: Stream, error: unknown): void {
  if (stream !== Deno.stdout || error instanceof Deno.errors.BrokenPipe) return;
  lostOutput ??= new CockpitError(
    "unavailable",
    `Cannot write to standard output: ${asCockpitError(error).message}`,
    "The command itself was carried out. Send its output to a place that has room",
  );
}

/** Why standard output is incomplete, if it is. The process must then not end as a success. */
export function outputFailure(): CockpitError | undefined {
  return lostOutput;
}
