// A terminal that we can read, for a command's output alone. Deno cannot open one without native code, so the system's
// `script` holds it open. The command does not run under `script`: it keeps the real terminal for its input and as its
// controlling terminal, so Ctrl-C, Ctrl-Z, background jobs and password prompts never pass through here.

import { TERMINAL_WAIT_MS } from "../base/limits.ts";
import { within } from "../base/wait.ts";
import { IS_LINUX, IS_WINDOWS } from "./os.ts";
import { signalTree } from "./processes.ts";
import { trustedPath } from "./search_path.ts";

type Launch = { words: string[]; env: Record<string, string> };

/** Follows all that the command printed. It is one byte, so no read can split it, and no UTF-8 text holds it. */
const END = 0xfe;

/**
 * Runs under `script`. It names the terminal, marks the end when it gets a line, and exits when its input closes.
 * Line ends are left for the real terminal to convert. Nobody may open this one for reading, so that `less`, which
 * looks for its keys where standard error leads, does not wait here for ever.
 */
const HOLD = "stty -echo -onlcr $SIZE && name=$(tty) && { chmod u-r $name; echo $name; } && " +
  `read line && printf '\\${END.toString(8)}' && read line`;

/** How full-screen programs start: they switch to the second screen, or set the region that scrolls. */
// deno-lint-ignore no-control-regex -- terminals are steered by control characters
const FULL_SCREEN = /\x1b\[(\?1049h|\?47h|\d+;\d+r)/;

/**
 * curses sets its keyboard modes on standard output, so the real terminal has to follow the one named in $1. It gets its
 * own modes back when the program returns to whole lines, or the terminal is closed.
 */
const FOLLOW_MODES = `trap '' INT QUIT; own=$(stty -g </dev/tty) || exit; last=$own
while modes=$(stty -g 0>>"$1"); do
  case $(stty -a 0>>"$1") in *-icanon*) ;; *) modes=$own ;; esac
  [ "$modes" = "$last" ] || stty "$modes" </dev/tty
  last=$modes
  sleep 0.1
done
[ "$last" = "$own" ] || stty "$own" </dev/tty`;

/** The window's size as arguments for `stty`. */
function sizeWords(): string {
  try {
    const { rows, columns } = Deno.consoleSize();
    return `rows ${rows} cols ${columns}`;
  } catch {
    return "rows 24 cols 80";
  }
}

/** Sends standard output, standard error or both to the terminal named in $1. */
function redirectionsFor({ stdout, stderr }: { stdout: boolean; stderr: boolean }): string {
  if (!stdout) return '2>"$1"';
  return stderr ? '>"$1" 2>&1' : '>"$1"';
}

function startShell(script: string, ...args: string[]): Deno.ChildProcess {
  const options = { env: { PATH: trustedPath() }, stdin: "null", stdout: "null", stderr: "null" } as const;
  return new Deno.Command("/bin/sh", { args: ["-c", script, "sh", ...args], ...options }).spawn();
}

/** Undefined where the system has none to give: on Windows, and where `script` is missing. */
export async function openPseudoTerminal(): Promise<PseudoTerminal | undefined> {
  if (IS_WINDOWS) return undefined;
  let holder: Deno.ChildProcess;
  try {
    holder = new Deno.Command("script", {
      args: IS_LINUX ? ["-q", "-c", HOLD, "/dev/null"] : ["-q", "/dev/null", "/bin/sh", "-c", HOLD],
      env: { PATH: trustedPath(), SHELL: "/bin/sh", SIZE: sizeWords() },
      clearEnv: true,
      // Out of reach of the keys that signal the command.
      detached: true,
      stdin: "piped",
      stdout: "piped",
      stderr: "null",
    }).spawn();
  } catch {
    return undefined;
  }
  const terminal = new PseudoTerminal(holder);
  if (await terminal.becomesReady()) return terminal;
  await terminal[Symbol.asyncDispose]();
}

export class PseudoTerminal {
  readonly #output: ReadableStreamDefaultReader<Uint8Array>;
  readonly #requests: WritableStreamDefaultWriter<Uint8Array>;
  #path = "";
  #modeFollower: Deno.ChildProcess | undefined;

  constructor(private readonly holder: Deno.ChildProcess) {
    this.#output = holder.stdout.getReader();
    this.#requests = holder.stdin.getWriter();
  }

  async becomesReady(): Promise<boolean> {
    await within(TERMINAL_WAIT_MS, this.#readPath());
    return this.#path !== "";
  }

  /** How to start a command so that the chosen streams lead here. The shell that arranges it becomes the command. */
  launch({ words, env }: Launch, streams: { stdout: boolean; stderr: boolean }): Launch {
    // A shell drops the variables whose names it cannot spell, such as bash's exported functions.
    const dropped = Object.entries(env).filter(([name]) => !/^[A-Za-z_]\w*$/.test(name));
    const restore = dropped.length > 0 ? ["/usr/bin/env", "--", ...dropped.map((pair) => pair.join("="))] : [];
    return {
      words: [
        "/bin/sh",
        "-c",
        `exec ${redirectionsFor(streams)}; shift; exec "$@"`,
        "cockpit",
        this.#path,
        ...restore,
        ...words,
      ],
      // Of paged output, only the pages that someone turned to would be kept.
      env: streams.stdout ? { ...env, PAGER: "cat", GIT_PAGER: "cat" } : env,
    };
  }

  /** Passes on all that is printed here until `command` ends, and keeps the terminal like the real one meanwhile. */
  async relay(command: Deno.ChildProcess, pass: (chunk: Uint8Array) => Promise<unknown>): Promise<void> {
    await using _resizing = this.#followSize(command);
    let hasEnded = false;
    command.status.then(() => {
      hasEnded = true;
      return this.#requests.write(new TextEncoder().encode("\n"));
    }).catch(() => {});
    for (let { value } = await this.#output.read(); value; { value } = await this.#output.read()) {
      const end = hasEnded ? value.lastIndexOf(END) : -1;
      if (!this.#modeFollower && FULL_SCREEN.test(new TextDecoder().decode(value))) {
        this.#modeFollower = startShell(FOLLOW_MODES, this.#path);
      }
      await pass(end < 0 ? value : value.subarray(0, end));
      if (end >= 0) return;
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    // Closing the terminal ends the shell in it. A background child that still has it open must not keep us waiting.
    try {
      this.holder.kill("SIGKILL");
    } catch { /* It has ended. */ }
    await Promise.allSettled([this.#requests.close(), this.#output.cancel(), this.holder.status]);
    await this.#modeFollower?.status;
  }

  async #readPath(): Promise<void> {
    let text = "";
    for (let { value } = await this.#output.read(); value; { value } = await this.#output.read()) {
      text += new TextDecoder().decode(value);
      this.#path = /^(\/dev\/\S+)\r?\n/m.exec(text)?.[1] ?? "";
      if (this.#path) return;
    }
  }

  /** The command hears of a new size from the real terminal before this one has it, so it is told once more. */
  #followSize(command: Deno.ChildProcess): AsyncDisposable {
    let resized = Promise.resolve();
    const listener = (): void => {
      resized = resized.then(async () => {
        await startShell(`stty ${sizeWords()} 0>>"$1"`, this.#path).status;
        await signalTree(command.pid, "SIGWINCH");
      });
    };
    Deno.addSignalListener("SIGWINCH", listener);
    return {
      [Symbol.asyncDispose](): Promise<void> {
        Deno.removeSignalListener("SIGWINCH", listener);
        return resized;
      },
    };
  }
}
