// The outside reader is the one part of cockpit that may read beyond the grants. It parses no project file, and answers
// only with hashes, names and versions. It is a child process, or the main thread where the command runs in a worker.

import { CockpitError } from "../base/errors.ts";
import { confine } from "./sandbox.ts";
import { selfCommand } from "../platform/self.ts";

/** As the first argument, followed by the folder that may be written, it starts cockpit as the reader. */
export const READER_FLAG = "--outside-reader";

/** Takes one line of JSON to the reader, and brings one back. */
type Channel = (request: string) => Promise<string>;

let channel: Channel | undefined;
let lastTurn: Promise<unknown> = Promise.resolve();

/** Says how this process reaches the reader. Call it before the first question. */
export function useOutsideReader(chosen: Channel): void {
  channel = chosen;
}

/** Questions take turns, so that each answer belongs to the latest one. */
export function askOutsideReader(request: string): Promise<string> {
  const turn = lastTurn.then(() => channel!(request));
  lastTurn = turn.catch(() => {});
  return turn;
}

/** A reader that starts at the first question, and ends with this process. It keeps its hashes in `local`. */
export function childReader(local: string): Channel {
  let child: { requests: WritableStreamDefaultWriter<Uint8Array>; answers: AsyncGenerator<string> } | undefined;
  return async (request) => {
    if (!child) {
      const [program, ...args] = [...selfCommand(), READER_FLAG, local];
      const started = new Deno.Command(program, { args, stdin: "piped", stdout: "piped", stderr: "null" }).spawn();
      child = { requests: started.stdin.getWriter(), answers: linesOf(started.stdout) };
    }
    // If it has ended, the missing answer says so.
    await child.requests.write(new TextEncoder().encode(`${request}\n`)).catch(() => {});
    const { value, done } = await child.answers.next();
    if (!done) return value;
    child = undefined;
    throw new CockpitError("unavailable", "The process that looks outside the repository ended early", "Retry");
  };
}

/** The child's side of `childReader`. */
export async function serveAsReader(local: string, answer: Channel): Promise<void> {
  confine({ write: [local] });
  const replies = Deno.stdout.writable.getWriter();
  for await (const request of linesOf(Deno.stdin.readable)) {
    await replies.write(new TextEncoder().encode(`${await answer(request)}\n`));
  }
}

async function* linesOf(stream: ReadableStream<Uint8Array<ArrayBuffer>>): AsyncGenerator<string> {
  let line = "";
  for await (const text of stream.pipeThrough(new TextDecoderStream())) {
    const [rest, ...starts] = text.split("\n");
    line += rest;
    for (const start of starts) {
      yield line;
      line = start;
    }
  }
}
