import type { Workspace } from "../../core/workspace.ts";
import { observedRun, type Started } from "../execute/live_runs.ts";
import type { Observation } from "../observe/observation.ts";
import { readObservation } from "../observe/observers.ts";
import { type KnownTree, Places } from "../observe/places.ts";

/** What the observers of another process's run have written up to now. */
export function observeSoFar(
  workspace: Workspace,
  { draft, traced }: Started,
  tree: KnownTree,
): Promise<Observation | undefined> {
  const run = observedRun(workspace, { ...draft, traced });
  return readObservation(run, new Places(run, tree));
}
