import { DRAIN_MS, POLL_MS, STOP_GRACE_MS } from "../../base/limits.ts";
import { sleep, within } from "../../base/wait.ts";
import { noteFailedWrite, type Stream } from "../../base/write_raw.ts";
import { spawnCommand, stopTree } from "../../platform/processes.ts";
import type { PseudoTerminal } from "../../platform/pseudo_terminal.ts";
import {
  type HeardSignal,
  hearPendingSignals,
  listenForSignals,
  TERMINATED_EXIT_CODE,
} from "../../platform/signals.ts";
import { type RunLog } from "./run_log.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { startsPager } from "./pagers.ts";
import { EXIT } from "./exit_codes.ts";
import { Capture, ScreenCapture } from "./capture.ts";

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
  /** The command gets a terminal for both its output streams, whether or not we have one. */
  onTerminal?: boolean;
  /** Fed to the command in place of our own input. */
  input?: ReadableStream<Uint8Array>;
  log: RunLog;
  timeoutSeconds?: number;
  isCancelled(): boolean;
};

/** With `withStderr`, both streams went to one terminal, and `stdout` holds both. */
export type Printed = { stdout?: Capture; stderr?: Capture; withStderr: boolean };

export type Outcome = Pick<RunRecord, "ending" | "exit"> & { printed?: Printed };

/** How one of the command's streams gets to `target`. `direct` is a terminal of ours whose output we cannot capture. */
type Route = { by: "pipe" | "terminal" | "direct"; target?: Stream };

type Routes = { terminal?: PseudoTerminal; out: Route; err: Route };

/** Where each stream leads, with the pseudo-terminal that the command gets in place of our terminal. */
async function routesFor({ words, cwd, streams, onTerminal }: Execution): Promise<Routes> {
  const out = { shared: Deno.stdout, stderr: Deno.stderr, captured: undefined, none: undefined }[streams];
  const err = out && Deno.stderr;
  const ours = { stdout: streams === "shared" && Deno.stdout.isTerminal(), stderr: !!err?.isTerminal() };
  let terminal: PseudoTerminal | undefined;
  // A pager takes its keys from the terminal that it writes to, and shows only the pages that someone turns to.
  if ((onTerminal || ours.stdout || ours.stderr) && !startsPager(words, cwd)) {
    const { openPseudoTerminal } = await import("../../platform/pseudo_terminal.ts");
    terminal = await openPseudoTerminal();
  }
  const route = (isTerminal: boolean, target: Stream | undefined): Route => {
    if (terminal && (isTerminal || onTerminal)) return { by: "terminal", target };
    return { by: isTerminal ? "direct" : "pipe", target };
  };
  return { terminal, out: route(ours.stdout, out), err: route(ours.stderr, err) };
}

/** Runs a command to its end, and keeps what it prints on the way through. */
export async function execute(execution: Execution): Promise<Outcome> {
  const { words, cwd, env, streams, input, log } = execution;
  const { terminal, out, err } = await routesFor(execution);
  await using _terminal = terminal;
  const launch = terminal?.launch({ words, env }, { stdout: out.by === "terminal", stderr: err.by === "terminal" });
  const ownInput = out.target ? "inherit" : "null";
  let child: Deno.ChildProcess;
  // A signal that came between starting the command and `supervise` would end us and orphan it. Listening from here
  // on holds such a signal until this turn is over, when the real listeners are in place.
  using held = listen(streams, () => {});
  try {
    child = spawnCommand(launch?.words ?? words, {
      cwd,
      env: launch?.env ?? env,
      clearEnv: true,
      stdin: input ? "piped" : ownInput,
      stdout: stdioOf(out),
      stderr: stdioOf(err),
    });
  } catch (error) {
    const missing = error instanceof Deno.errors.NotFound;
    const message = new TextEncoder().encode(`${words[0]}: ${missing ? "command not found" : "cannot be executed"}\n`);
    log.add(message);
    await send(err.target, message);
    return { ending: "exited", exit: missing ? EXIT.notFound : EXIT.cannotExecute };
  }
  // A command need not read it all.
  input?.pipeTo(child.stdin).catch(() => {});
  // One terminal serves both streams, or a progress bar and the lines around it would reach the screen out of order.
  const withStderr = out.by === "terminal" && err.by === "terminal";
  const stdout = stdoutCaptureFor(out);
  const stderr = err.by === "direct" || withStderr ? undefined : new ScreenCapture();
  const copy = ({ by, target }: Route, name: "stdout" | "stderr", capture: Capture): Promise<void> => {
    const pass = (chunk: Uint8Array): Promise<boolean> => {
      capture.add(chunk);
      log.add(chunk);
      return send(target, chunk);
    };
    return by === "terminal" ? terminal!.relay(child, pass) : relay(child, child[name], pass);
  };
  const relays = [stdout && copy(out, "stdout", stdout), stderr && copy(err, "stderr", stderr)];
  const ending = await supervise(child, execution);
  held[Symbol.dispose]();
  await Promise.all(relays);
  const printed = { stdout, stderr, withStderr };
  const { code, signal } = await child.status;
  if (ending === "timed_out") return { ending, exit: EXIT.timedOut, printed };
  // A command may answer a request to stop with success.
  const exit = ending === "cancelled" && code === 0 ? TERMINATED_EXIT_CODE : code;
  return { ending: ending ?? (signal ? "interrupted" : "exited"), exit, printed };
}

function stdoutCaptureFor({ by }: Route): Capture | undefined {
  if (by === "direct") return undefined;
  return by === "pipe" ? new Capture() : new ScreenCapture();
}

function stdioOf({ by }: Route): "piped" | "inherit" | "null" {
  // The launch itself puts the pseudo-terminal in place.
  return ({ pipe: "piped", direct: "inherit", terminal: "null" } as const)[by];
}

/** A command with no streams of ours belongs to a server, which handles its own signals. */
function listen(streams: Streams, heard: (signal: HeardSignal) => void): Disposable {
  return streams === "none" ? new DisposableStack() : listenForSignals(heard);
}

type StopReason = Exclude<Outcome["ending"], "exited">;

/** Waits for the command, passing on signals. Says why it was stopped, if it was. */
async function supervise(
  child: Deno.ChildProcess,
  { streams, timeoutSeconds, isCancelled }: Execution,
): Promise<StopReason | undefined> {
  using cleanUp = new DisposableStack();
  let ending: StopReason | undefined;
  let stopping: Promise<void> | undefined;
  cleanUp.use(listen(streams, ({ asksToStop, passOn }) => {
    if (asksToStop) ending ??= "interrupted";
    passOn(child);
  }));
  const stop = (why: StopReason): void => {
    if (stopping) return;
    ending = why;
    stopping = stopTree(child, () => within(STOP_GRACE_MS, child.status));
  };
  const stopIfCancelled = (): void => {
    if (isCancelled()) stop("cancelled");
  };
  cleanUp.adopt(setInterval(stopIfCancelled, POLL_MS * 4), clearInterval);
  if (timeoutSeconds) cleanUp.adopt(setTimeout(() => stop("timed_out"), timeoutSeconds * 1000), clearTimeout);
  await child.status;
  // Ctrl-C reaches the command and us at once, and the command may end, even with success, before we have heard of it.
  if (streams !== "none") await hearPendingSignals();
  await stopping;
  return ending;
}

/** Copies a pipe until it closes, or until the command has exited and only a background child still holds it. */
async function relay(
  child: Deno.ChildProcess,
  pipe: ReadableStream<Uint8Array>,
  pass: (chunk: Uint8Array) => Promise<boolean>,
): Promise<void> {
  const reader = pipe.getReader();
  let exited = false;
  let waiting = false;
  let idleMs = 0;
  // Time spent on a slow reader of ours does not count, or the end of the output would be lost.
  const watch = setInterval(() => {
    if (!exited || !waiting) return;
    idleMs += POLL_MS;
    if (idleMs >= DRAIN_MS) reader.cancel().catch(() => {});
  }, POLL_MS);
  child.status.then(() => exited = true);
  for (;;) {
    waiting = true;
    const { value: chunk } = await reader.read().catch(() => ({ value: undefined }));
    waiting = false;
    if (!chunk) break;
    // Closing our end gives the command the broken pipe that it would have had from `head`.
    if (!await pass(chunk)) await reader.cancel();
  }
  clearInterval(watch);
}

/** False once the reader has left. */
async function send(target: Stream | undefined, bytes: Uint8Array): Promise<boolean> {
  let sent = 0;
  while (target && sent < bytes.length) {
    try {
      sent += await target.write(bytes.subarray(sent));
    } catch (error) {
      if (!(error instanceof Deno.errors.WouldBlock)) {
        noteFailedWrite(target, error);
        return false;
      }
      await sleep(1);
    }
  }
  return true;
}
