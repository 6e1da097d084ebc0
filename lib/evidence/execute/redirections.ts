import { standardStreams, type StreamEnd } from "../../platform/standard_streams.ts";
import type { Snapshot } from "../record/snapshot.ts";

/** `stdin` is a file of the project; `piped` is input from anywhere else; `written` are files that take the output. */
export type Redirections = { stdin?: string; piped?: boolean; written: string[] };

/** What the caller's shell connected to this process, as in `cockpit run … < in.csv > out.txt`. */
export function redirections({ stats }: Snapshot): Redirections {
  const streams = [Deno.stdin, Deno.stdout, Deno.stderr];
  if (streams.every((stream) => stream.isTerminal())) return { written: [] };
  const [input, ...outputs] = standardStreams();
  const pathOf = (end: StreamEnd): string | undefined =>
    end.kind === "file" ? stats.keys().find((path) => stats.get(path)!.inode === end.inode) : undefined;
  const stdin = pathOf(input!);
  const piped = !stdin && input!.kind !== "other";
  return { stdin, piped, written: outputs.flatMap((end) => pathOf(end) ?? []) };
}
