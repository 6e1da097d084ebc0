import type { Workspace } from "../../core/workspace.ts";
import { liveFolder, type Started } from "../execute/live_runs.ts";
import { topOf } from "../inputs/present.ts";
import type { Observation } from "../observe/observation.ts";
import { type KnownTree, Places } from "../observe/places.ts";
import { readObservation } from "../observe/read_observation.ts";

/** What the observers of another process's run have written up to now. */
export function observeSoFar(
  workspace: Workspace,
  { draft, traced }: Started,
  tree: KnownTree,
): Promise<Observation | undefined> {
  const { root } = workspace;
  const observed = {
    folder: liveFolder(workspace, draft.id),
    command: draft.command,
    cwd: `${root}/${draft.folder}`,
    traced,
  };
  return readObservation(observed, new Places({ root, top: topOf(workspace) }, tree));
}
