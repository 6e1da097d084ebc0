// What this clone's own runs used outside the repository. A verdict looks at nothing else out there but what
// `cockpit allow` named, so a ledger that someone else wrote cannot point cockpit at a file of their choosing.

import { dirname, resolve } from "pathe";
import { WATCHED_GRANTS_MAX, WATCHED_PATHS_MAX } from "../../base/limits.ts";
import { isWithin } from "../../base/paths.ts";
import type { Workspace } from "../../core/workspace.ts";
import { isAbsolute } from "../../platform/paths.ts";
import { searchPathOf } from "../../platform/search_path.ts";
import { homeFolder } from "../../platform/user.ts";
import { readText } from "../../store/text_file.ts";
import { readCloneFiles, updateCloneFile } from "../inputs/clone_files.ts";

const WATCHED_FILE = "watched.json";

/** A program as the latest run to start it found it. */
export type WatchedProgram = { path: string; stamp: string; version: string };

/** What PATH gave for a name. `inEnvironment` if that lay in an activated environment, or in the repository. */
export type NamedProgram = { name: string; path: string; stamp: string; inEnvironment: boolean };

/** A path outside the repository, as a run found it. */
export type FoundPath = { path: string; realPath: string; isFolder: boolean };

/** Programs and environments are keyed by the ids that run records give them. Paths in the repository are relative. */
export type Watched = {
  /** As run records name them, but with the home folder spelt out. The latest to be read comes last. */
  data: string[];
  programs: Record<string, WatchedProgram>;
  onPath: Record<string, NamedProgram>;
  /** The folders that hold an environment's packages, in the order they are searched. */
  environments: Record<string, string[]>;
  /** Paths that were looked for and missing, whose names are not published. */
  absent: Record<string, string>;
  found: Record<string, FoundPath>;
};

function parse(text: string | undefined): Partial<Watched> {
  try {
    return JSON.parse(text ?? "{}") ?? {};
  } catch {
    // What is lost is then unverified, until a run uses it again.
    return {};
  }
}

function merged(lists: Partial<Watched>[]): Watched {
  const newestFirst = new Set(lists.flatMap(({ data = [] }) => data).reverse());
  return {
    data: [...newestFirst].slice(0, WATCHED_PATHS_MAX).reverse(),
    programs: Object.assign({}, ...lists.map(({ programs }) => programs)),
    onPath: Object.assign({}, ...lists.map(({ onPath }) => onPath)),
    environments: Object.assign({}, ...lists.map(({ environments }) => environments)),
    absent: Object.assign({}, ...lists.map(({ absent }) => absent)),
    found: Object.assign({}, ...lists.map(({ found }) => found)),
  };
}

export function readWatched(workspace: Workspace): Watched {
  return merged(readCloneFiles(workspace, WATCHED_FILE).map(parse));
}

export async function watch(workspace: Workspace, more: Partial<Watched>): Promise<void> {
  const known = readWatched(workspace);
  if (JSON.stringify(merged([known, more])) === JSON.stringify(known)) return;
  await updateCloneFile(workspace, WATCHED_FILE, (text) => JSON.stringify(merged([parse(text), more])));
}

export async function stopWatching(workspace: Workspace, folder: string): Promise<void> {
  await updateCloneFile(workspace, WATCHED_FILE, (text) => {
    const watched = merged([parse(text)]);
    return JSON.stringify({ ...watched, data: watched.data.filter((path) => !isWithin(folder, path)) });
  });
}

/** What a new process may look at directly. Anything else takes a trip to the outside reader, which is slower. */
export function watchedGrants({ git, shared }: Workspace): string[] {
  // Only the list in the git directory is sure not to have come with a commit or an archive.
  if (!git) return [];
  const watched = parse(readText(`${shared}/${WATCHED_FILE}`));
  const { data = [], programs = {}, onPath = {}, environments = {}, absent = {}, found = {} } = watched;
  const installed = [...Object.values(programs).map(({ path }) => path), ...Object.values(environments).flat()];
  const missing = Object.values(absent).filter(isAbsolute);
  const existing = Object.values(found).flatMap(({ path, realPath }) => path === realPath ? path : [path, realPath]);
  const newest = [data, installed, missing, existing].flatMap((paths) => paths.slice(-WATCHED_GRANTS_MAX));
  const named = newest.filter(isAbsolute).map((path) => path.replace(/\/(\*[^/]*)?$/, ""));
  const ofPath = Object.keys(onPath).length > 0 ? searchPathGrants() : [];
  // A grant covers all that lies below, and the home folder holds credentials.
  const home = homeFolder();
  return [...named, ...ofPath].filter((path) => !isWithin(path, home));
}

/** A verdict on a check asks which programs PATH has now. Beside pyenv's shims, a file says where they lead. */
function searchPathGrants(): string[] {
  const folders = searchPathOf(Deno.env.get("PATH")).map((folder) => resolve(folder));
  const shims = folders.filter((folder) => folder.endsWith("/shims"));
  return [...folders, ...shims.map((folder) => `${dirname(folder)}/version`)];
}
