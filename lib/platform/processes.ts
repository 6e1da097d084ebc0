// Starts and stops other programs.

import { IS_LINUX, IS_MACOS, IS_WINDOWS } from "./os.ts";
import { sendSignal } from "./signals.ts";

/** Whether strace exists for this system. It may still be missing, or not permitted. */
export const HAS_STRACE = IS_LINUX;

/** Starts a user's command, given as words. */
export function spawnCommand([program = "", ...args]: string[], options: Deno.CommandOptions): Deno.ChildProcess {
  if (!IS_WINDOWS) return new Deno.Command(program, { ...options, args }).spawn();
  // `cmd` does not understand the usual escaping of quotes.
  const viaCmd = (line: string): Deno.ChildProcess =>
    new Deno.Command("cmd", { ...options, args: ["/d", "/s", "/c", `"${line}"`], windowsRawArguments: true }).spawn();
  if (program === "cmd" && args[0] === "/c" && args.length === 2) return viaCmd(args[1]!);
  try {
    return new Deno.Command(program, { ...options, args }).spawn();
  } catch (error) {
    // Deno will not start a batch file, which is what `npm` is.
    if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
    return viaCmd([program, ...args.map((word) => `"${word.replaceAll('"', '""')}"`)].join(" "));
  }
}

/** A process and all its descendants, so that stopping a shell also stops what it started. */
async function processTree(root: number): Promise<number[]> {
  // Slim Linux images have no `ps`.
  const script = IS_LINUX ? "cat /proc/[0-9]*/stat" : "ps -A -o pid= -o ppid=";
  const { stdout } = await new Deno.Command("/bin/sh", { args: ["-c", script], stdin: "null" }).output();
  const rows = new TextDecoder().decode(stdout).matchAll(/^ *(\d+) +(?:\(.*\) \S )?(\d+)/gm);
  const children = Map.groupBy(rows, (row) => Number(row[2]));
  const tree = [root];
  for (const pid of tree) tree.push(...(children.get(pid) ?? []).map((row) => Number(row[1])));
  return tree;
}

export async function signalTree(root: number, name: Deno.Signal): Promise<void> {
  for (const pid of await processTree(root)) sendSignal(pid, name);
}

/** Asks a command and its descendants to stop, and kills those that are left after `grace`. */
export async function stopTree(child: Deno.ChildProcess, grace: () => Promise<unknown>): Promise<void> {
  if (IS_WINDOWS) {
    await new Deno.Command("taskkill", { args: ["/T", "/F", "/PID", String(child.pid)] }).output();
    // Where taskkill refuses, the command itself must still end, or the run would wait for ever.
    sendSignal(child.pid, "SIGKILL");
    return;
  }
  const tree = await processTree(child.pid);
  for (const pid of tree) sendSignal(pid, "SIGTERM");
  await grace();
  for (const pid of new Set([...tree, ...await processTree(child.pid)])) sendSignal(pid, "SIGKILL");
}

export function openInBrowser(page: string): void {
  const [program, ...args] = IS_WINDOWS
    ? ["rundll32", "url.dll,FileProtocolHandler"]
    : [IS_MACOS ? "open" : "xdg-open"];
  try {
    new Deno.Command(program, { args: [...args, page], stdin: "null", stdout: "null", stderr: "null" }).spawn().unref();
  } catch {
    // There is no desktop here. The link has been printed.
  }
}
