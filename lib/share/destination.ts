// Which remote and branch a board is shared on. The user's own git settings name every remote that can be chosen.

import { resolve } from "pathe";
import { CockpitError } from "../base/errors.ts";
import { hashText } from "../base/hash.ts";
import { newId } from "../base/ids.ts";
import type { HomeSettings } from "../core/board_home.ts";
import type { Workspace } from "../core/workspace.ts";
import { configValues } from "../git/config.ts";
import { isBranchName, type Marker, readMarker } from "./marker.ts";

export const DEFAULT_BRANCH = "cockpit";

export type Destination = { remote?: string; branch?: string };

export async function settingsFor(workspace: Workspace, destination: Destination): Promise<HomeSettings> {
  if (!workspace.git) {
    throw new CockpitError("refused", "Only a git repository's board can be shared", "Run `git init`");
  }
  const current = workspace.home?.settings;
  const marker = current ? undefined : readMarker(workspace);
  if (current?.isPrivate && !(destination.remote ?? current.remote)) {
    const hint = "Name a remote of your own: cockpit share --remote URL";
    throw new CockpitError("refused", "This board is private, so it is not pushed to the project's remote", hint);
  }
  const known = current ?? marker;
  const branch = destination.branch ?? known?.branch ?? DEFAULT_BRANCH;
  if (!isBranchName(branch)) {
    throw new CockpitError("usage", `"${branch}" is not a branch name`, "Use letters, digits and dashes");
  }
  // The other clones would go on using the old branch, and hand out the same tasks there.
  if (known && branch !== known.branch && !current?.isPrivate) {
    const hint = "To move it, run `cockpit share --undo` first, so that the other clones hear of it";
    throw new CockpitError("refused", `This board is already shared, on the branch "${known.branch}"`, hint);
  }
  const remote = destination.remote ?? current?.remote ?? (marker ? await remoteOf(workspace, marker) : "origin");
  const isName = !/[:/\\]/.test(remote);
  if (isName && !(await remoteUrls(workspace)).has(remote)) {
    throw new CockpitError(
      "not_found",
      `There is no remote "${remote}"`,
      "Add it with `git remote add`, or give a URL with --remote",
    );
  }
  return { ...current, board: known?.board ?? newId("board"), remote, branch };
}

/** A fork has a copy of the branch, on which nobody else would see a lease. So the remote must be the one that was shared on. */
async function remoteOf(workspace: Workspace, { repository }: Marker): Promise<string> {
  for (const [name, url] of await remoteUrls(workspace)) {
    if (hashOfUrl(workspace, url) === repository) return name;
  }
  const hint =
    "In a fork, add the original as a remote. Or name the one that has the board: cockpit share --remote NAME_OR_URL";
  throw new CockpitError("not_found", "This project's board is shared, but on none of this clone's remotes", hint);
}

async function remoteUrls({ root }: Workspace): Promise<Map<string, string>> {
  const settings = await configValues(root, "all", "^remote\\..*\\.url$");
  return new Map(
    Object.entries(settings).map(([key, urls]) => [key.slice("remote.".length, -".url".length), urls[0]!]),
  );
}

/** `remote` is a name or a URL. */
export async function repositoryHash(workspace: Workspace, remote: string): Promise<string> {
  return hashOfUrl(workspace, (await remoteUrls(workspace)).get(remote) ?? remote);
}

/** A hash of the owner and the name, which are the same over SSH, over HTTPS and through a sandbox's proxy. */
function hashOfUrl({ root }: Workspace, url: string): string {
  const whole = url.includes(":") ? url : resolve(root, url);
  const parts = whole.toLowerCase().replace(/(\/?\.git)?\/*$/, "").split(/[:/\\]/);
  return hashText(parts.slice(-2).join("/")).slice(0, 12);
}
