// Input that the caller's shell fed to the command.

import type { Redirections } from "../execute/redirections.ts";
import type { Observation } from "../observe/observation.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { sourcesRead } from "./implied_reads.ts";

const READS_STDIN = new RegExp([
  /\b(sys|process|Deno)\.stdin|import stdin|fileinput|(?<![\w.])input\(/.source,
  /\/dev\/stdin|[(=] ?["'](get-)?stdin["'][,)]|(Sync|readFile)\(0\b/.source,
].join("|"));
/** What the shell puts in place of `<(command)`. */
const SUBSTITUTED_PROCESS = /(^|=)\/(dev|proc\/self)\/fd\/([3-9]|\d\d+)$/;

/** Adds the input to the observation, and gives what the record says of it. */
export function recordStdin(
  { command, options }: RunRecord,
  { stdin, piped }: Redirections,
  observation: Observation,
): Pick<RunRecord, "options" | "piped"> {
  const path = stdin ? `${observation.places.root}/${stdin}` : piped?.path;
  if (path) observation.read(path);
  const isRead = piped !== undefined && mayHaveRead(piped, command, observation);
  const isSubstituted = command.some((word) => SUBSTITUTED_PROCESS.test(word));
  if (isSubstituted || (isRead && !path)) observation.blindSpots.add("its input was piped in from outside the run");
  return { ...stdin && { options: { ...options, stdin } }, ...(isRead || isSubstituted) && { piped: true } };
}

/** Agents and CI give every command a pipe, mostly an idle one. Only Python's hook sees a read, so signs must do. */
function mayHaveRead({ inode }: { inode?: number }, command: string[], observation: Observation): boolean {
  if (inode !== undefined && observation.inputsRead.has(inode)) return true;
  return command.some((word) => word === "-" || READS_STDIN.test(word)) ||
    sourcesRead(observation).some(([, text]) => READS_STDIN.test(text));
}
