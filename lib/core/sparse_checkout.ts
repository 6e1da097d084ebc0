// A sparse checkout leaves tracked files off the disk without git calling them deleted. If the board is among them,
// it would read as empty: every check would pass, and the next write would replace it.

import { join, relative } from "pathe";
import { CockpitError } from "../base/errors.ts";
import { isWithin, parentOf } from "../base/paths.ts";
import { listSkipped } from "../git/listings.ts";
import { indexStamp, type Repository } from "../git/repository.ts";
import { commandToCheckOut, mayHaveSkippedFiles } from "../git/skipped_files.ts";
import { ifPresent } from "../store/files.ts";
import type { Session } from "./session.ts";
import { perWorkspace } from "./workspace.ts";

/** The stat of git's index when it was last found to skip no file. */
const plainIndex = perWorkspace(() => ({ stamp: "" }));

/** Refuses to go on while git keeps any file of the board off the disk. */
export async function requireBoardCheckedOut({ workspace, cwd }: Session): Promise<void> {
  const { git, root, cache } = workspace;
  const stamp = git && indexStamp(git);
  if (!stamp || stamp === plainIndex(workspace).stamp) return;
  if (!mayHaveSkippedFiles(git)) {
    plainIndex(workspace).stamp = stamp;
    return;
  }
  const folders = boardFolders(git, root, cwd);
  const paths = await cache.remember("skipped-records", `${stamp} ${folders}`, () => listSkipped(git.top, folders));
  // A file that someone marked by hand, to keep their edits from git, is still there to be read.
  const missing = paths.find((path) => !ifPresent(() => Deno.lstatSync(join(git.top, path))));
  if (missing === undefined) return;
  const folder = folders.find((folder) => isWithin(folder, missing))!;
  throw new CockpitError(
    "unavailable",
    `The board is not all here: git tracks ${missing}, but leaves it out of this checkout`,
    `In ${git.top}, run: ${await commandToCheckOut(git, folder, missing)}`,
  );
}

/** Where the board may be, relative to git's root. The search upwards from `cwd` passes over one that is not on disk. */
function boardFolders(git: Repository, root: string, cwd: string): string[] {
  const folders = [root];
  for (let folder = cwd; folder !== root && isWithin(root, folder); folder = parentOf(folder)) folders.push(folder);
  return folders.map((folder) => relative(git.top, join(folder, ".context")));
}
