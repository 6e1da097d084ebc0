import { trustedPath } from "../../platform/search_path.ts";
import { clip, oneLine } from "../../base/text.ts";

/** What an optional program contributed, or why it did not. */
export type Contribution<T> = { found: T; failure?: undefined } | { found?: undefined; failure: string };

interface Launch {
  args: string[];
  cwd: string;
  env?: Record<string, string>;
  waitMs: number;
  signal: AbortSignal;
}

/**
 * Runs a program that the user may have installed, and gives what `read` makes of its output. Undefined where it is not
 * installed, or this process may not start programs. Its failure never fails the cockpit command.
 */
export async function consult<T>(
  program: string,
  { args, cwd, env, waitMs, signal }: Launch,
  read: (stdout: string) => T,
): Promise<Contribution<T> | undefined> {
  if (Deno.permissions.querySync({ name: "run" }).state !== "granted") return undefined;
  const PATH = trustedPath();
  const stop = AbortSignal.any([signal, AbortSignal.timeout(waitMs)]);
  let child;
  try {
    const streams = { stdin: "null", stdout: "piped", stderr: "piped" } as const;
    child = new Deno.Command(program, { args, cwd, env: { ...env, PATH }, signal: stop, ...streams }).spawn();
  } catch (error) {
    return error instanceof Deno.errors.NotFound ? undefined : { failure: (error as Error).message };
  }
  // Its children can keep the pipes open after it has been stopped.
  const stopped = new Promise<undefined>((resolve) => stop.addEventListener("abort", () => resolve(undefined)));
  const output = await Promise.race([child.output(), stopped]);
  if (!output) return { failure: `it gave no answer within ${waitMs / 1000} s` };
  const stdout = new TextDecoder().decode(output.stdout).trim();
  const stderr = new TextDecoder().decode(output.stderr).trim();
  if (!output.success) return { failure: clip(oneLine(`it exited with ${output.code}: ${stderr}`), 300) };
  try {
    return { found: read(stdout) };
  } catch {
    return { failure: "its output is not in the form that cockpit knows" };
  }
}
