import { pathOfInput, standardStreams, type StreamEnd } from "../../platform/standard_streams.ts";
import type { Snapshot } from "../record/snapshot.ts";

export type Redirections = {
  /** The file of the project that is the input. */
  stdin?: string;
  /** Input from anywhere else. `path` is absolute, and known for some files. */
  piped?: { inode?: number; path?: string };
  /** The files that take the output. */
  written: string[];
};

/** What the caller's shell connected to this process, as in `cockpit run … < in.csv > out.txt`. */
export function redirections({ stats }: Snapshot): Redirections {
  const streams = [Deno.stdin, Deno.stdout, Deno.stderr];
  if (streams.every((stream) => stream.isTerminal())) return { written: [] };
  const [input, ...outputs] = standardStreams();
  const pathOf = (end: StreamEnd): string | undefined =>
    end.kind === "file" ? stats.keys().find((path) => stats.get(path)!.inode === end.inode) : undefined;
  const stdin = pathOf(input!);
  const written = outputs.flatMap((end) => pathOf(end) ?? []);
  const { kind, inode } = input!;
  if (stdin || kind === "other") return { stdin, written };
  return { piped: { inode, path: kind === "file" ? pathOfInput() : undefined }, written };
}
