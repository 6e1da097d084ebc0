// What a run needs to know besides what its observers tell.

import { normalize } from "pathe";
import type { Session } from "../../core/session.ts";
import type { Workspace } from "../../core/workspace.ts";
import { gitList, tryGit } from "../../git/git.ts";
import { listFolder } from "../../store/files.ts";
import type { Observation } from "../observe/observation.ts";
import { Places } from "../observe/places.ts";
import { readObservation } from "../observe/read_observation.ts";
import type { Peers } from "./aftermath.ts";
import { recordedHere } from "./invocation.ts";
import { liveFolder, liveRuns } from "./live_runs.ts";
import type { GitFacts } from "./record_effects.ts";
import { runHistory } from "./run_history.ts";
import type { RunRecord } from "./run_record.ts";
import type { Snapshot } from "./snapshot.ts";
import { ancestry } from "./trees.ts";

export async function gitFactsOf({ root, git }: Workspace): Promise<GitFacts> {
  if (!git) return { ignored: [], worktrees: [] };
  const ignored = await gitList(root, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  const linked = listFolder(`${git.commonDir}/worktrees`).length > 0;
  const listing = linked ? (await tryGit(root, ["worktree", "list", "--porcelain"])).text : "";
  const worktrees = Array.from(listing.matchAll(/^worktree (.+)/gm), (match) => normalize(match[1]!));
  return {
    ignored: ignored.map((path) => path.replace(/\/$/, "")),
    worktrees: worktrees.filter((it) => it !== git.top),
  };
}

/** The project's files that the caller's shell connected to this process, as in `cockpit run … < in.csv > out.txt`. */
export async function redirections({ stats }: Snapshot) {
  const streams = [Deno.stdin, Deno.stdout, Deno.stderr];
  const fs = streams.every((stream) => stream.isTerminal()) ? undefined : await import("node:fs");
  const [stdin, ...outputs] = streams.map((_, descriptor) => fs?.fstatSync(descriptor));
  const pathsOf = (info: typeof stdin) =>
    info?.isFile() ? [...stats].filter(([, { inode }]) => inode === info.ino).map(([path]) => path) : [];
  return { read: pathsOf(stdin), written: outputs.flatMap(pathsOf), piped: stdin?.isFIFO() ?? false };
}

/** What the runs that overlapped this one wrote: those still going by their observers, the others by their records. */
export async function peersOf(session: Session, own: RunRecord, before: Snapshot): Promise<Peers> {
  const { workspace } = session;
  const going: Observation[] = [];
  for (const { draft, traced, alive } of liveRuns(workspace)) {
    if (draft.id === own.id || !alive || liveFolder(workspace, draft.id) === outerRunFolder()) continue;
    const cwd = `${workspace.root}/${draft.folder}`;
    const observed = { folder: liveFolder(workspace, draft.id), command: draft.command, cwd, traced };
    const observation = await readObservation(observed, new Places(workspace.root, before));
    if (observation) going.push(observation);
  }
  // After the live ones, so that a run that ends in between is seen at least once.
  session.refresh();
  const ended = session.fold(runHistory).filter((run) =>
    Date.parse(run.startedAt) + run.durationMs > Date.parse(own.startedAt) && recordedHere(workspace.root, run.id)
  );
  const endedWrote = (path: string) =>
    ended.some((run) => run.outputs?.[path] || ancestry(path).some((folder) => run.outputFolders?.[folder]));
  return {
    wrote: (path) => going.some((observation) => observation.wrote(path)) || endedWrote(path),
    disputes: (path) => ended.some((run) => run.disputed?.[path] !== undefined),
    mayWriteUnseen: going.some((peer) => peer.mayWriteUnseen) || ended.some((run) => run.observers.includes("tree")),
  };
}

/** A run that started this one is no rival for its outputs. */
function outerRunFolder(): string {
  return normalize(Deno.env.get("COCKPIT_RUN_LOG") ?? "").replace(/\/hooks\.log$/, "");
}
