import { OWN_SIGNAL_WAIT_MS } from "../base/limits.ts";
import { within } from "../base/wait.ts";
import { IS_WINDOWS } from "./os.ts";

/** A signal that was sent to cockpit while it runs a command. */
export interface HeardSignal {
  asksToStop: boolean;
  /** Sends it to the command, unless that has had it already. */
  passOn(child: Deno.ChildProcess): void;
}

const PASSED_ON: Deno.Signal[] = IS_WINDOWS
  ? ["SIGINT", "SIGBREAK"]
  : ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"];
const FROM_KEYS: Deno.Signal[] = ["SIGINT", "SIGQUIT", "SIGBREAK"];

/** What a shell reports for a command that SIGTERM ended. */
export const TERMINATED_EXIT_CODE = 143;

/** The exit codes for SIGHUP, SIGINT, SIGKILL, SIGPIPE and SIGTERM. A shell passes them on. */
export function meansStoppedFromOutside(exitCode: number): boolean {
  return [129, 130, 137, 141, TERMINATED_EXIT_CODE].includes(exitCode);
}

/** The exit codes for SIGILL, SIGABRT, SIGBUS, SIGFPE and SIGSEGV. */
export function meansCrashed(exitCode: number): boolean {
  return [132, 134, 135, 136, 139].includes(exitCode);
}

export function sendSignal(pid: number, name: Deno.Signal): void {
  try {
    Deno.kill(pid, name);
  } catch { /* It has ended. */ }
}

/** Until it is disposed of, these signals do not end this process. */
export function listenForSignals(heard: (signal: HeardSignal) => void): Disposable {
  const listeners = new DisposableStack();
  for (const name of PASSED_ON) {
    const passOn = ({ pid }: Deno.ChildProcess): void => {
      // The terminal has already sent its keys to the whole process group.
      const fromKeys = FROM_KEYS.includes(name) && [Deno.stdin, Deno.stderr].some((stream) => stream.isTerminal());
      if (!fromKeys) sendSignal(pid, name);
    };
    const listener = (): void => heard({ asksToStop: !name.startsWith("SIGUSR"), passOn });
    Deno.addSignalListener(name, listener);
    listeners.defer(() => Deno.removeSignalListener(name, listener));
  }
  return listeners;
}

/**
 * Waits until listeners have heard each signal that has already reached this process. The runtime hands signals over in
 * order but late, so one more is sent after them. Nothing else uses SIGURG, and by default it is ignored.
 */
export async function hearPendingSignals(): Promise<void> {
  if (IS_WINDOWS) return;
  const { promise: heard, resolve: listener } = Promise.withResolvers<void>();
  Deno.addSignalListener("SIGURG", listener);
  sendSignal(Deno.pid, "SIGURG");
  // It never comes if our caller has blocked it.
  await within(OWN_SIGNAL_WAIT_MS, heard);
  Deno.removeSignalListener("SIGURG", listener);
}
