import type { ExtraGrants } from "../core/grants.ts";
import { pathVariable } from "../core/variables.ts";
import type { Workspace } from "../core/workspace.ts";

/** The places outside the workspace that the user's environment names for threads. */
export function threadGrants(workspace: Workspace): ExtraGrants {
  const folder = pathVariable("COCKPIT_THREADS_DIR", workspace);
  const registry = pathVariable("COCKPIT_AGENT_REGISTRY", workspace);
  return { write: folder === undefined ? [] : [folder], read: registry === undefined ? [] : [registry] };
}
