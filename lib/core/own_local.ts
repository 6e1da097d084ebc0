import { relative } from "pathe";
import { CockpitError } from "../base/errors.ts";
import { tryGit } from "../git/git.ts";
import { confined, ifPresent, stampOf } from "../store/files.ts";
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
  const index = git && ifPresent(() => Deno.statSync(`${git.dir}/index`));
  if (!index || checked(workspace).stamp === stampOf(index)) return;
  const paths = [local, confined(local, "read")].map((path) => `:(literal,icase)${relative(git.top, path)}`);
  // Where git cannot run, it has brought nothing.
  const tracked = await tryGit(git.top, ["ls-files", "--recurse-submodules", "--", ...paths]).catch(() => undefined);
  if (tracked?.text) {
    throw new CockpitError(
      "forbidden",
      `Git tracks ${tracked.text.split("\n", 1)[0]}, but .context/.local may hold only what this clone made`,
      "Run `git rm -rf .context/.local` and commit that. The folder holds caches and logs, and no records",
    );
  }
  cache.write(CACHE_NAME, CACHE_VERSION, checked(workspace).stamp = stampOf(index));
}
