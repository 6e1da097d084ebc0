import { ancestry } from "../../base/paths.ts";
import { searchPathOf } from "../../platform/search_path.ts";
import type { Invocation } from "../execute/invocation.ts";
import type { Ignored } from "../inputs/ignored.ts";
import type { Present } from "../inputs/present.ts";
import type { Observation } from "../observe/observation.ts";
import { isSameAsPublished, type RunRecord } from "../runs/run_record.ts";
import type { GitFacts } from "./git_facts.ts";
import type { Snapshot } from "./snapshot.ts";

/** The runs that were in progress at some moment of this one. */
export type Peers = {
  wrote(path: string): boolean;
  /** Whether one of them recorded that it could not tell who wrote the file. */
  disputes(path: string): boolean;
  mayWriteUnseen: boolean;
  /** The id of a run that has written this file and is still running, so that the ledger does not know of it yet. */
  runningWriterOf(path: string): string | undefined;
};

/** All that is known once a command has ended, from which its inputs and outputs are worked out. */
export type FinishedRun = {
  invocation: Invocation;
  /** As recorded, with secrets masked. */
  command: string[];
  /** Both by the disk's clock, since they are compared with the times of files. */
  startedMs: number;
  endedMs: number;
  before: Snapshot;
  observation: Observation;
  present: Present;
  git: GitFacts;
  ignored: Ignored;
  /** Oldest first. */
  earlier: RunRecord[];
  peers: Peers;
  /** Files that the caller's shell opened as this process's output. */
  redirected: string[];
  /** Earlier outputs of this command whose old content it surely did not read. */
  unread: Set<string>;
};

export function isSameCommand(run: RunRecord, { command, invocation }: FinishedRun): boolean {
  return isSameAsPublished(run, { folder: invocation.folder, command });
}

export function mayBeIgnored(path: string, { git, ignored }: FinishedRun): boolean {
  return git.refusal !== undefined || ignored.entryFor(path) !== undefined;
}

/** The folder in which the command started, and each above it in the repository. */
export function foldersOfCommand({ invocation, present }: FinishedRun): Set<string> {
  return new Set([...ancestry(invocation.folder), ".", ...ancestry(present.top)]);
}

/** The value that a variable had for the command. */
export function variableOf(name: string, { invocation }: FinishedRun): string | undefined {
  return invocation.env?.[name] ?? Deno.env.get(name);
}

/** The folders in which the command looked for programs. */
export function searchPathOfCommand(finished: FinishedRun): string[] {
  return searchPathOf(variableOf("PATH", finished));
}
