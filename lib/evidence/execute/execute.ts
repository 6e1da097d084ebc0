import { DRAIN_MS, POLL_MS, STOP_GRACE_MS } from "../../base/limits.ts";
import { sleep, within } from "../../base/wait.ts";
import { spawnCommand, stopTree } from "../../platform/processes.ts";
import { type HeardSignal, listenForSignals, TERMINATED_EXIT_CODE } from "../../platform/signals.ts";
import { type RunLog } from "./run_log.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { StdoutCapture } from "./stdout_capture.ts";

/**
 * Where a command's streams lead: ours, ours with its output moved to standard error, or only its log. A `captured`
 * command has only its log too, but still gets our signals.
 */
export type Streams = "shared" | "stderr" | "captured" | "none";

export type Execution = {
  words: string[];
  cwd: string;
  /** The command's whole environment. */
  env: Record<string, string>;
  streams: Streams;
  /** Fed to the command in place of our own input. */
  input?: ReadableStream<Uint8Array>;
  log: RunLog;
  timeoutSeconds?: number;
  isCancelled(): boolean;
};

export type Outcome = Pick<RunRecord, "ending" | "exit"> & { stdout?: StdoutCapture };

type Stream = typeof Deno.stdout;

/** As `timeout` and the shells report them. */
export const EXIT = { timedOut: 124, cannotExecute: 126, notFound: 127 };

/** Runs a command to its end. A terminal is handed over as it is; anything else is read on the way through. */
export async function execute(execution: Execution): Promise<Outcome> {
  const { words, cwd, env, streams, input, log } = execution;
  const out = { shared: Deno.stdout, stderr: Deno.stderr, captured: undefined, none: undefined }[streams];
  const err = out && Deno.stderr;
  let child: Deno.ChildProcess;
  const direct = { stdout: streams === "shared" && Deno.stdout.isTerminal(), stderr: !!err?.isTerminal() };
  // A signal that came between starting the command and `supervise` would end us and orphan it. Listening from here
  // on holds such a signal until this turn is over, when the real listeners are in place.
  using held = listen(streams, () => {});
  try {
    child = spawnCommand(words, {
      cwd,
      env,
      clearEnv: true,
      stdin: input ? "piped" : out ? "inherit" : "null",
      stdout: direct.stdout ? "inherit" : "piped",
      stderr: direct.stderr ? "inherit" : "piped",
    });
  } catch (error) {
    const missing = error instanceof Deno.errors.NotFound;
    const message = new TextEncoder().encode(`${words[0]}: ${missing ? "command not found" : "cannot be executed"}\n`);
    log.add(message);
    await send(err, message);
    return { ending: "exited", exit: missing ? EXIT.notFound : EXIT.cannotExecute };
  }
  // A command need not read it all.
  input?.pipeTo(child.stdin).catch(() => {});
  const stdout = direct.stdout ? undefined : new StdoutCapture();
  const relays = [
    stdout && relay(child, child.stdout, out, (chunk) => [stdout.add(chunk), log.add(chunk)]),
    !direct.stderr && relay(child, child.stderr, err, (chunk) => log.add(chunk)),
  ];
  const ending = await supervise(child, execution);
  held[Symbol.dispose]();
  await Promise.all(relays);
  const { code, signal } = await child.status;
  if (ending === "timed_out") return { ending, exit: EXIT.timedOut, stdout };
  // A command may answer a request to stop with success.
  const exit = ending === "cancelled" && code === 0 ? TERMINATED_EXIT_CODE : code;
  return { ending: ending ?? (signal ? "interrupted" : "exited"), exit, stdout };
}

/** A command with no streams of ours belongs to a server, which handles its own signals. */
function listen(streams: Streams, heard: (signal: HeardSignal) => void): Disposable {
  return streams === "none" ? new DisposableStack() : listenForSignals(heard);
}

/** Waits for the command, passing on signals. Says why it was stopped, if it was. */
async function supervise(child: Deno.ChildProcess, { streams, timeoutSeconds, isCancelled }: Execution) {
  using cleanUp = new DisposableStack();
  let ending: Exclude<Outcome["ending"], "exited"> | undefined;
  let stopping: Promise<void> | undefined;
  cleanUp.use(listen(streams, ({ asksToStop, passOn }) => {
    if (asksToStop) ending ??= "interrupted";
    passOn(child);
  }));
  const stop = (why: typeof ending) => {
    if (stopping) return;
    ending = why;
    stopping = stopTree(child, () => within(STOP_GRACE_MS, child.status));
  };
  cleanUp.adopt(setInterval(() => isCancelled() && stop("cancelled"), POLL_MS * 4), clearInterval);
  if (timeoutSeconds) cleanUp.adopt(setTimeout(() => stop("timed_out"), timeoutSeconds * 1000), clearTimeout);
  await child.status;
  await stopping;
  return ending;
}

/** Copies a pipe until it closes, or until the command has exited and only a background child still holds it. */
async function relay(
  child: Deno.ChildProcess,
  pipe: ReadableStream<Uint8Array>,
  target: Stream | undefined,
  note: (chunk: Uint8Array) => unknown,
): Promise<void> {
  const reader = pipe.getReader();
  let [exited, waiting, idleMs] = [false, false, 0];
  // Time spent on a slow reader of ours does not count, or the end of the output would be lost.
  const watch = setInterval(() => {
    if (exited && waiting && (idleMs += POLL_MS) >= DRAIN_MS) reader.cancel().catch(() => {});
  }, POLL_MS);
  child.status.then(() => exited = true);
  for (;;) {
    waiting = true;
    const { value: chunk } = await reader.read().catch(() => ({ value: undefined }));
    waiting = false;
    if (!chunk) break;
    note(chunk);
    // Closing our end gives the command the broken pipe that it would have had from `head`.
    if (!await send(target, chunk)) await reader.cancel();
  }
  clearInterval(watch);
}

/** False once the reader has left. */
async function send(target: Stream | undefined, bytes: Uint8Array): Promise<boolean> {
  for (let sent = 0; target && sent < bytes.length;) {
    try {
      sent += await target.write(bytes.subarray(sent));
    } catch (error) {
      if (!(error instanceof Deno.errors.WouldBlock)) return false;
      await sleep(1);
    }
  }
  return true;
}
