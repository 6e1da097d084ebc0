import { RunsInProgress } from "../execute/in_progress.ts";
import type { Present } from "../inputs/present.ts";
import type { Change } from "./input_change.ts";
import type { RunIndex } from "./run_index.ts";

/** Turns stale into unverified for a file that a run is still writing, since its final content is not known yet. */
export async function allowForRunsInProgress(
  changes: Change[],
  present: Present,
  history: RunIndex,
): Promise<Change[]> {
  const allowed: Change[] = [];
  for (const change of changes) {
    const running = present.once(
      "runs in progress",
      () => new RunsInProgress(present.workspace, (path) => history.writers(path).length > 0),
    );
    const writer = change.status === "stale" && change.isOfContent ? await running.writerOf(change.path) : undefined;
    const message = `${writer}, which is still running, is writing ${change.path}`;
    allowed.push(writer ? { ...change, status: "unverified", message, inProgress: true } : change);
  }
  return allowed;
}
