// Starts git. Only the other files of this folder use these functions: they turn git's output into typed values.

import { asCockpitError, CockpitError } from "../base/errors.ts";
import { GIT_WAIT_MS } from "../base/limits.ts";
import { trustedPath } from "../platform/search_path.ts";

export interface GitOptions {
  stdin?: string | Uint8Array;
  timeoutMs?: number;
  env?: Record<string, string>;
  /** Use the index that git handed to the running hook, which under `commit -a` is not the usual one. */
  hookIndex?: boolean;
}

export interface GitResult {
  code: number;
  stdout: Uint8Array<ArrayBuffer>;
  /** Standard output as text. */
  text: string;
  stderr: string;
}

// A file-system monitor is a program named in the repository's config. Optional locks would make the user's own git
// commands fail while we read.
const SAFE_FLAGS = ["-c", "core.fsmonitor=false", "-c", "core.quotePath=false", "--no-optional-locks", "--no-pager"];

// Hooks inherit the GIT_ variables, which would aim us at another repository. Deno will not start a program from a
// restricted list while a loader variable is set.
const DROPPED_VARIABLES =
  /^(PATH$|Path$|LD_|DYLD_|GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|OBJECT_DIRECTORY|NAMESPACE)$)/;

/** Runs git with no terminal, no prompt and a deadline. A non-zero exit is returned, not thrown. */
export async function tryGit(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
  const { stdin, timeoutMs = GIT_WAIT_MS } = options;
  const child = spawnGit(cwd, args, options);
  const expiry = Promise.withResolvers<never>();
  // Not `setTimeout`, whose first use loads a part of Node and costs more than git does.
  const deadline = AbortSignal.timeout(timeoutMs);
  deadline.onabort = () => {
    const message = `git ${args[0]} gave no answer within ${timeoutMs / 1000} s`;
    // Rejected at once: a grandchild such as ssh can keep the pipes open after git has gone.
    expiry.reject(
      new CockpitError("unavailable", message, "Run the same git command yourself to see what it waits for"),
    );
    try {
      child.kill();
    } catch { /* It has just ended. */ }
  };
  // If git stops reading early, its exit code says why.
  if (stdin !== undefined) new Blob([stdin as BlobPart]).stream().pipeTo(child.stdin).catch(() => {});
  const { code, stdout, stderr } = await Promise.race([child.output(), expiry.promise]).finally(() =>
    deadline.onabort = null
  );
  const decoder = new TextDecoder();
  return {
    code,
    stdout,
    get text() {
      return decoder.decode(stdout);
    },
    stderr: decoder.decode(stderr).trim(),
  };
}

/** The output of a git command that is expected to succeed. */
export async function gitBytes(cwd: string, args: readonly string[], options?: GitOptions): Promise<Uint8Array> {
  const { code, stdout, stderr } = await tryGit(cwd, args, options);
  if (code === 0) return stdout;
  throw new CockpitError("unavailable", `git ${args[0]} failed: ${stderr}`, "Fix what git reports, then retry");
}

/** As `gitBytes`, for text. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  return new TextDecoder().decode(await gitBytes(cwd, args, options));
}

/** The items of a command that was given `-z` and is expected to succeed. */
export async function gitList(cwd: string, args: readonly string[], options?: GitOptions): Promise<string[]> {
  return (await git(cwd, args, options)).split("\0").filter(Boolean);
}

/** The lines that a command printed, whether or not it went on to fail. */
export async function gitLines(cwd: string, args: readonly string[], options?: GitOptions): Promise<string[]> {
  return (await tryGit(cwd, args, options)).text.split("\n").filter(Boolean);
}

/** The one value that a command prints, or undefined if its exit code says that there is none. */
export async function gitValue(
  cwd: string,
  args: readonly string[],
  options?: GitOptions,
): Promise<string | undefined> {
  const { code, text } = await tryGit(cwd, args, options);
  return code === 0 ? text.trim() : undefined;
}

/** A pathspec in which no character is a wildcard. */
export function literal(path: string): string {
  return `:(literal)${path}`;
}

function spawnGit(cwd: string, args: readonly string[], options: GitOptions): Deno.ChildProcess {
  const inherited = Object.entries(Deno.env.toObject())
    .filter(([name]) => !DROPPED_VARIABLES.test(name) || (options.hookIndex && name === "GIT_INDEX_FILE"));
  const env = {
    ...Object.fromEntries(inherited),
    ...trustedPath() && { PATH: trustedPath() },
    GIT_TERMINAL_PROMPT: "0",
    GCM_INTERACTIVE: "never",
    LC_ALL: "C",
  };
  try {
    return new Deno.Command("git", {
      args: [...SAFE_FLAGS, ...args],
      cwd,
      clearEnv: true,
      env: { ...env, ...options.env },
      stdin: options.stdin === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  } catch (cause) {
    // Git is there, and an argument is one that no program can take.
    if (asCockpitError(cause).code === "refused") throw asCockpitError(cause);
    const message = `Cannot start git: ${(cause as Error).message}`;
    throw new CockpitError("unavailable", message, "Install git and put it on PATH", { cause });
  }
}
