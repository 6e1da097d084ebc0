// The executable's flags must allow every file, because the repository is known only at run time. So each command
// works out what it needs, and gives up all else for good before it reads any project data.

import { dirname, resolve } from "pathe";
import { localSettings } from "../git/config.ts";
import { diskRoots } from "../platform/paths.ts";
import { realPath } from "../store/files.ts";
import type { ExtraGrants, Grants } from "./grants.ts";
import type { Workspace } from "./workspace.ts";

export interface Needs {
  workspace: Workspace;
  /** Folders outside the workspace that the user's environment or local git settings name. */
  configured: readonly ExtraGrants[];
  cwd: string;
  /** What the user named on the command line. */
  named?: Partial<Grants>;
  /** True for `serve` and `mcp --no-run`, which write only cockpit's own folders. */
  restricted?: boolean;
}

/** Everything that a command may touch. No tracked file has a say in it. */
export async function grantsFor({ workspace, configured, cwd, named = {}, restricted }: Needs): Promise<Grants> {
  const { root, context, git } = workspace;
  const repository = [root, ...git ? [git.top, git.dir, git.commonDir] : []];
  const own = [
    context,
    ...git ? [`${git.commonDir}/cockpit`, `${git.commonDir}/cockpit-threads`, `${git.dir}/cockpit-worktree`] : [],
  ];
  const allowed = { read: (await localSettings(git)).allow };
  const extras: ExtraGrants[] = [named, allowed, ...configured];
  // Both spellings: the user's may pass through a link, as /tmp does on macOS.
  const spellingsOf = (path: string): string[] => [path, realPath(path)];
  const paths = (access: keyof Grants): string[] =>
    extras.flatMap((extra) => extra[access] ?? []).flatMap((path) => spellingsOf(resolve(cwd, path)));
  const watched = extras.flatMap((extra) => extra.watched ?? []);
  const write = [...new Set([...restricted ? own : repository, ...paths("write")])];
  const read = [...new Set([...repository, ...write, ...paths("read"), ...watched])];
  // Some clients start their servers in "/". That is no project, so it is not granted.
  const mayGrant = (path: string): boolean => dirname(path) !== path && path !== "/.context";
  return { read: read.filter(mayGrant), write: write.filter(mayGrant) };
}

let inForce: Grants | undefined;

/** Irreversibly narrows this process to `grants`. Only the outside reader leaves one kind of access as it is. */
export function confine(grants: Partial<Grants>): void {
  for (const name of ["read", "write"] as const) {
    if (!grants[name]) continue;
    // Asking for a path that is already allowed records it, so that it outlives the revocation of the root.
    for (const path of grants[name]) Deno.permissions.requestSync({ name, path });
    for (const path of diskRoots()) Deno.permissions.revokeSync({ name, path });
  }
  noteGrants({ read: [], write: [], ...grants });
}

/** For a worker, which is confined from its start. */
export function noteGrants(grants: Grants): void {
  inForce = grants;
}

/** What `confine` left; undefined in a process that was never confined. */
export function grantsInForce(): Grants | undefined {
  return inForce;
}
