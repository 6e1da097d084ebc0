// The ledger is published, so it may quote only what git publishes too. Paths are relative to `root`.

import { relative } from "pathe";
import { realPath } from "../store/files.ts";
import { gitList } from "./git.ts";

/** Those of `paths` whose present content goes into commits as it stands. */
export async function trackedAsIs(root: string, paths: readonly string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  // A filter may encrypt the file, as git-crypt does.
  const unfiltered = paths.map((path) => `:(literal,attr:!filter)${path}`);
  const entries = await gitList(root, ["ls-files", "-v", "-z", "--", ...unfiltered]);
  // Any other tag means that the user has told git to overlook their edits.
  return new Set(entries.filter((entry) => entry.startsWith("H ")).map((entry) => entry.slice("H ".length)));
}

/** Those of `paths` that `git add` would take, and that are no link to a file that it would not. */
export async function notIgnored(root: string, paths: readonly string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const listed = new Set(await gitList(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]));
  return new Set(paths.filter((path) => listed.has(relative(root, realPath(`${root}/${path}`)))));
}
