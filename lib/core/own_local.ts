import { relative } from "pathe";
import { CockpitError } from "../base/errors.ts";
import { findTracked } from "../git/listings.ts";
import { indexStamp } from "../git/repository.ts";
import { confined } from "../store/files.ts";
import { perWorkspace, type Workspace } from "./workspace.ts";

const CACHE_NAME = "checked-index";
const CACHE_VERSION = 1;

/** The stat of git's index when it was last found to hold nothing under `.local/`. No commit can foresee that value. */
const checked = perWorkspace(({ cache }) => ({ stamp: cache.read<string>(CACHE_NAME, CACHE_VERSION) }));

/**
 * Refuses a `.context/.local/` that came, even in part, from a commit. Everything there is trusted as this clone's own:
 * the code that observes runs, the exact arguments that `rerun` repeats, and the hashes that verdicts rest on.
 */
export async function requireOwnLocal(workspace: Workspace): Promise<void> {
  const { git, local, cache } = workspace;
  const stamp = git && indexStamp(git);
  if (!stamp || checked(workspace).stamp === stamp) return;
  const folders = [local, confined(local, "read")].map((path) => relative(git.top, path));
  let tracked: string | undefined;
  try {
    tracked = await findTracked(git.top, folders);
  } catch {
    // Where git cannot run, it cannot have checked anything out. It may run next time, so nothing is remembered.
    return;
  }
  if (tracked) {
    throw new CockpitError(
      "forbidden",
      `Git tracks ${tracked}, but .context/.local may hold only what this clone made`,
      "Run `git rm -rf .context/.local` and commit that. The folder holds caches and logs, and no records",
    );
  }
  checked(workspace).stamp = stamp;
  cache.write(CACHE_NAME, CACHE_VERSION, stamp);
}
