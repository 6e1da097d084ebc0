// Until a run ends, the ledger knows nothing of what it has written, and its outputs would pass for someone's edits.

import { isNotebook, isSource } from "../../code/language.ts";
import type { Workspace } from "../../core/workspace.ts";
import { statIfPresent } from "../../store/files.ts";
import type { Observation } from "../observe/observation.ts";
import { filesAtStart, type LiveRun, liveRuns, startOnDiskMs } from "./live_runs.ts";

type Running = { run: LiveRun; startedMs: number; files?: Set<string>; observation?: Promise<Observation | undefined> };

/** The runs in progress in a worktree. It looks at each once, so make one for each request. */
export class RunsInProgress {
  readonly #running: Running[];

  /** `isEarlierOutput` tells whether a recorded run wrote a file. */
  constructor(private readonly workspace: Workspace, private readonly isEarlierOutput: (path: string) => boolean) {
    const alive = liveRuns(workspace).filter((run) => run.alive);
    this.#running = alive.map((run) => ({ run, startedMs: startOnDiskMs(workspace, run.draft.id) }));
  }

  /** The id of a run that is probably writing this changed file. When it ends, its record settles the matter. */
  async writerOf(path: string): Promise<string | undefined> {
    if (this.#running.length === 0 || (isSource(path) && !isNotebook(path))) return undefined;
    const writtenMs = statIfPresent(`${this.workspace.root}/${path}`)?.mtime?.getTime();
    for (const running of this.#running) {
      if (writtenMs !== undefined && writtenMs < running.startedMs) continue;
      const { id } = running.run.draft;
      running.files ??= filesAtStart(this.workspace, id);
      const exists = writtenMs !== undefined;
      if (exists && (!running.files.has(path) || this.isEarlierOutput(path))) return id;
      // The logs of a long run take long to read, so they are asked last.
      running.observation ??= this.#observe(running.run);
      const observation = await running.observation;
      if (observation?.wrote(path)) return id;
      if (observation?.mayWriteUnseen && this.isEarlierOutput(path)) return id;
    }
  }

  async #observe(run: LiveRun): Promise<Observation | undefined> {
    const { observeSoFar } = await import("../record/observe_so_far.ts");
    return await observeSoFar(this.workspace, run, { stats: new Map(), packages: [] });
  }
}
