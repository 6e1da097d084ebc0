import type { Snapshot } from "../record/snapshot.ts";

/** `stdin` is a file of the project; `piped` is input from anywhere else; `written` are files that take the output. */
export type Redirections = { stdin?: string; piped?: boolean; written: string[] };

/** What the caller's shell connected to this process, as in `cockpit run … < in.csv > out.txt`. */
export async function redirections({ stats }: Snapshot): Promise<Redirections> {
  const streams = [Deno.stdin, Deno.stdout, Deno.stderr];
  if (streams.every((stream) => stream.isTerminal())) return { written: [] };
  const { fstatSync } = await import("node:fs");
  const [input, ...outputs] = streams.map((_, descriptor) => fstatSync(descriptor));
  const pathOf = (info: typeof input) =>
    info?.isFile() ? stats.keys().find((path) => stats.get(path)!.inode === info.ino) : undefined;
  const stdin = pathOf(input);
  const piped = !stdin && (input!.isFIFO() || input!.isFile());
  return { stdin, piped, written: outputs.flatMap((info) => pathOf(info) ?? []) };
}
