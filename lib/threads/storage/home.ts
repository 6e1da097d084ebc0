import { given } from "../../base/text.ts";
import { pathVariable, variable, VARIABLES } from "../../core/variables.ts";
import { perWorkspace, type Workspace } from "../../core/workspace.ts";
import { configValue, localConfigText, localSettings } from "../../git/config.ts";
import { currentBranch } from "../../git/refs.ts";
import { type Cache, makeLocalFolder } from "../../store/cache.ts";
import { acquireLock } from "../../store/lock.ts";
import { safeStem } from "../topic.ts";

/** Where a workspace's threads live. It comes from the user's environment and local git settings, never from a tracked file. */
export interface Home {
  /** The folder that is read and written now. */
  folder: string;
  /** The folder of the threads that belong to no paired branch. */
  trunk: string;
  /** True when threads are kept in the board's folder, and so are committed or shared with it. */
  isWithBoard: boolean;
  /** The trunk's folder, if the user chose it. */
  named: string | undefined;
  cache: Cache;
  /** Set when they are kept in a repository of their own. */
  remote?: Remote;
}

export interface Remote {
  /** Undefined when the pattern needs the code's origin and there is none. */
  url: string | undefined;
  /** Holds the clone of the remote, the folders of paired branches, and what is known of the last sync. */
  store: string;
  /** The code's branch, when branches are paired. */
  codeBranch: string | undefined;
}

/** The name of the file in which a paired folder says which branch it belongs to. */
export const BRANCH_FILE = ".branch";

export async function homeOf(workspace: Workspace): Promise<Home> {
  const { context, board, git, cache } = workspace;
  const named = pathVariable("COCKPIT_THREADS_DIR", workspace);
  const settings = await remoteSettings(workspace);
  if (!settings) {
    const folder = named ?? `${board}/threads`;
    return { folder, named, cache, trunk: folder, isWithBoard: folder === `${board}/threads` };
  }
  const store = `${git?.commonDir ?? context}/cockpit-threads`;
  const pairedBranch = settings.paired && git ? await currentBranch(git) : null;
  const codeBranch = pairedBranch ?? undefined;
  const trunk = named ?? store;
  const usesTrunk = codeBranch === undefined || isMainBranch(codeBranch);
  const folder = usesTrunk ? trunk : branchFolder(store, codeBranch);
  return { folder, named, cache, trunk, isWithBoard: false, remote: { url: settings.url, store, codeBranch } };
}

export function isMainBranch(branch: string): boolean {
  return branch === "main" || branch === "master";
}

/** Each paired branch has a folder of its own, so no worktree ever switches another's threads. */
function branchFolder(store: string, branch: string): string {
  return `${store}/.branches/${safeStem(branch)}`;
}

/** Excludes other worktrees, other projects and sync from threads kept outside the workspace. */
export function lockThreads(home: Home): Promise<Disposable> {
  makeNamedFolder(home);
  makeLocalFolder(`${home.trunk}/.local`);
  return acquireLock(`${home.trunk}/.local/threads.lock`);
}

/** Makes the folder that the user named in one step, because the sandbox grants that folder but not its parents. */
export function makeNamedFolder({ named }: Home): void {
  if (named !== undefined) Deno.mkdirSync(named, { recursive: true });
}

type RemoteSettings = { url: string | undefined; paired: boolean } | undefined;

const lastSettings = perWorkspace((): { key?: string; settings?: Promise<RemoteSettings> } => ({}));

/** Asks git only when its configuration has changed, because starting it costs more than a whole call. */
function remoteSettings(workspace: Workspace): Promise<RemoteSettings> {
  const config = localConfigText(workspace.git);
  const key = JSON.stringify([config, VARIABLES.map(variable)]);
  const last = lastSettings(workspace);
  if (last.key !== key) Object.assign(last, { key, settings: readRemoteSettings(workspace) });
  return last.settings!;
}

async function readRemoteSettings(workspace: Workspace): Promise<RemoteSettings> {
  const local = await localSettings(workspace.git);
  const pattern = variable("COCKPIT_THREADS_REMOTE") ?? given(local.threadsremote?.at(-1));
  if (pattern === undefined) return undefined;
  const autoBranch = variable("COCKPIT_THREADS_AUTO_BRANCH") ?? local.threadsautobranch?.at(-1) ?? "";
  const paired = /^(1|true|yes|on)$/i.test(autoBranch);
  if (!/\{(org|repo|namespace)\}/.test(pattern)) return { url: pattern, paired };
  const origin = variable("COCKPIT_THREADS_CODE_REPO") ??
    (workspace.git && await configValue(workspace.root, "all", "remote.origin.url"));
  return { url: origin ? fillPattern(pattern, origin) : undefined, paired };
}

/** The start of `https://host/path` or of `user@host:path`. A drive such as `C:` is too short to be a host. */
const HOST_OF_URL = /^[a-z+]+:\/\/[^/]*|^[^/\\]{2,}:/i;

/** `{repo}` is the last part of the origin's path, `{namespace}` all before it, and `{org}` the first. */
export function fillPattern(pattern: string, origin: string): string {
  const path = origin.replace(HOST_OF_URL, "").replace(/(\.git)?\/*$/, "");
  const parts = path.split(/[/\\]/).filter(Boolean);
  const values: Record<string, string | undefined> = { repo: parts.pop(), org: parts[0], namespace: parts.join("/") };
  return pattern.replace(/\{(org|repo|namespace)\}/g, (_placeholder, key: string) => values[key] ?? "");
}
