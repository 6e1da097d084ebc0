/** A process and all its descendants, so that stopping a shell also stops what it started. */
async function processTree(root: number): Promise<number[]> {
  // Slim Linux images have no `ps`.
  const script = Deno.build.os === "linux" ? "cat /proc/[0-9]*/stat" : "ps -A -o pid= -o ppid=";
  const { stdout } = await new Deno.Command("/bin/sh", { args: ["-c", script], stdin: "null" }).output();
  const rows = new TextDecoder().decode(stdout).matchAll(/^ *(\d+) +(?:\(.*\) \S )?(\d+)/gm);
  const children = Map.groupBy(rows, (row) => Number(row[2]));
  const tree = [root];
  for (const pid of tree) tree.push(...(children.get(pid) ?? []).map((row) => Number(row[1])));
  return tree;
}

/** Asks a command and its descendants to stop, and kills those that are left after `grace`. */
export async function stopTree(child: Deno.ChildProcess, grace: () => Promise<unknown>): Promise<void> {
  if (Deno.build.os === "windows") {
    await new Deno.Command("taskkill", { args: ["/T", "/F", "/PID", String(child.pid)] }).output();
    return;
  }
  const tree = await processTree(child.pid);
  for (const pid of tree) signal(pid, "SIGTERM");
  await grace();
  for (const pid of new Set([...tree, ...await processTree(child.pid)])) signal(pid, "SIGKILL");
}

export function signal(pid: number, name: Deno.Signal): void {
  try {
    Deno.kill(pid, name);
  } catch { /* It has ended. */ }
}
