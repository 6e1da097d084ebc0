// A run in progress has a folder, in which its process holds a kernel lock. The folder goes once the run is in the
// ledger, so one whose lock is free belongs to a run that was killed.

import { join } from "pathe";
import type { LiveFact } from "../../core/session.ts";
import type { Workspace } from "../../core/workspace.ts";
import { makeLocalFolder } from "../../store/cache.ts";
import { confined, ifPresent, listFolder, removeIfPresent, statIfPresent, textOrNothing } from "../../store/files.ts";
import { acquireLock, isLocked } from "../../store/lock.ts";
import { writeAtomic } from "../../store/write_atomic.ts";
import { topOf } from "../inputs/present.ts";
import type { Observed } from "../observe/observer.ts";
import type { RunRecord } from "../runs/run_record.ts";

/** `draft` is the record to keep if the run never ends. */
export type Started = { draft: RunRecord; actor: string; traced: boolean };
export type LiveRun = Started & { alive: boolean };

export function liveFolder({ local }: Workspace, id: string): string {
  return confined(`${local}/running/${id}`, "read");
}

export function observedRun(
  workspace: Workspace,
  { id, command, folder, traced }: Pick<RunRecord, "id" | "command" | "folder"> & { traced: boolean },
): Observed {
  const { root } = workspace;
  return { root, top: topOf(workspace), folder: liveFolder(workspace, id), command, cwd: join(root, folder), traced };
}

/** Marks a run as alive until the result is disposed of, or this process ends. */
export async function holdRun(workspace: Workspace, id: string): Promise<Disposable & { recorded(): void }> {
  makeLocalFolder(workspace.local);
  const lock = await acquireLock(`${liveFolder(workspace, id)}/alive.lock`);
  let isRecorded = false;
  return {
    recorded(): void {
      isRecorded = true;
    },
    [Symbol.dispose]() {
      // In this order: the run must not look killed, and NFS cannot remove a folder with a file open in it.
      if (isRecorded) removeIfPresent(`${liveFolder(workspace, id)}/started.json`);
      lock[Symbol.dispose]();
      if (isRecorded) forgetRun(workspace, id);
    },
  };
}

export function forgetRun(workspace: Workspace, id: string): void {
  removeIfPresent(`${liveFolder(workspace, id)}/started.json`);
  try {
    removeIfPresent(liveFolder(workspace, id));
  } catch { /* A process that the command left behind still writes there. */ }
}

/** When the run took its lock, by the clock that stamps files, which need not agree with this process's. */
export function startOnDiskMs(workspace: Workspace, id: string): number {
  return statIfPresent(`${liveFolder(workspace, id)}/alive.lock`)?.mtime?.getTime() ?? workspace.nowMs();
}

/** The project's files as the run found them. */
export function filesAtStart(workspace: Workspace, id: string): Set<string> {
  return new Set(textOrNothing(`${liveFolder(workspace, id)}/files`)?.split("\0"));
}

export function announceRun(workspace: Workspace, started: Started, files: string[]): void {
  Deno.writeTextFileSync(`${liveFolder(workspace, started.draft.id)}/files`, files.join("\0"));
  writeAtomic(`${liveFolder(workspace, started.draft.id)}/started.json`, JSON.stringify(started));
}

/** The runs that have started and are not yet in the ledger, oldest first: in progress, or killed. */
export function liveRuns(workspace: Workspace): LiveRun[] {
  return listFolder(`${workspace.local}/running`).flatMap(({ name }) => {
    const folder = liveFolder(workspace, name);
    // In this order: a run that ends in between must not look killed.
    const alive = isLocked(`${folder}/alive.lock`);
    const started = readStarted(folder);
    return started?.draft?.id === name ? [{ ...started, alive }] : [];
  }).sort((a, b) => Date.parse(a.draft.startedAt) - Date.parse(b.draft.startedAt));
}

function readStarted(folder: string): Started | undefined {
  try {
    return JSON.parse(Deno.readTextFileSync(`${folder}/started.json`));
  } catch {
    // It has yet to start, or the file is damaged; either way there is nothing to record.
    return undefined;
  }
}

export function requestCancel(workspace: Workspace, id: string): void {
  ifPresent(() => Deno.writeTextFileSync(confined(`${liveFolder(workspace, id)}/cancel`, "write"), ""));
}

export function isCancelRequested(workspace: Workspace, id: string): boolean {
  return ifPresent(() => Deno.statSync(`${liveFolder(workspace, id)}/cancel`)) !== undefined;
}

export const LIVE_RUNS: LiveFact<LiveRun[]> = {
  look: ({ workspace }) => liveRuns(workspace),
  recall: () => [],
};
