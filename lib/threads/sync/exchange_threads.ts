import { CockpitError } from "../../base/errors.ts";
import type { Workspace } from "../../core/workspace.ts";
import { tipOf } from "../../git/refs.ts";
import { type Failure, RemoteRepository } from "../../git/remote.ts";
import type { Exchange } from "../../sharing/sync/target.ts";
import { type Home, isMainBranch, type Remote } from "../storage/home.ts";
import { openHome } from "../storage/open_home.ts";
import { carryMerged } from "./carry.ts";
import { commitMessage } from "./commit_message.ts";
import { notePushed, pull } from "./exchange.ts";
import { remoteThreads } from "./remote_threads.ts";
import { branchFolders, folderStamp, isActive, type ThreadsSyncState } from "./sync_status.ts";
import { openRepository, trunkOf } from "./threads_remote.ts";

/** What the steps of one sync share. */
interface Round {
  workspace: Workspace;
  home: Home;
  repository: RemoteRepository;
  state: ThreadsSyncState;
  /** Files that could not be read, by name. */
  skipped: Map<string, CockpitError>;
}

export async function openExchange(workspace: Workspace, state: ThreadsSyncState): Promise<Exchange> {
  const home = await openHome(workspace);
  const remote = home.remote!;
  const repository = await openRepository(workspace.root, remote);
  const parts: Round = { workspace, home, repository, state, skipped: new Map() };
  async function round(): Promise<Failure> {
    try {
      await repository.fetch();
    } finally {
      // Threads follow their merged code even while the remote is away.
      if (remote.codeBranch !== undefined) await carryMerged(workspace, home, repository, state);
    }
    return await exchangeAll(parts, remote);
  }
  return { round, skipped: parts.skipped };
}

/** Gives the first refusal, if there was one. A refused branch does not hold back the others. */
async function exchangeAll(round: Round, remote: Remote): Promise<string | undefined> {
  const { workspace, home, repository, state } = round;
  const { codeBranch } = remote;
  const trunk = await trunkOf(repository, codeBranch && isMainBranch(codeBranch) ? codeBranch : undefined);
  let refusal = await exchange(round, home.trunk, trunk);
  if (home.folder !== home.trunk) await carryMerged(workspace, home, repository, state);
  for (const [branch, folder] of branchFolders(remote)) {
    if (!isActive(home, folder, state)) continue;
    const stamp = folderStamp(folder);
    const refused = await exchange(round, folder, branch, trunk);
    state.pushed ??= {};
    state.pushed[folder] = refused === undefined ? stamp : undefined;
    refusal ??= refused;
  }
  return refusal;
}

/** Pulls and pushes one folder, and gives the remote's refusal if any. A paired branch starts from `trunk`. */
async function exchange(round: Round, folder: string, branch: string, trunk?: string): Promise<string | undefined> {
  const { workspace, home, repository, skipped } = round;
  const parent = repository.heads.get(branch) ?? repository.heads.get(trunk ?? branch);
  const changed = await pull(home, folder, await remoteThreads(repository, parent, skipped), skipped);
  if (changed.length === 0) return undefined;
  const code = trunk === undefined ? undefined : { branch, tip: await tipOf(workspace.root, branch) ?? undefined };
  const files = new Map(changed.map(({ name, text }) => [name, text]));
  const commit = await repository.commit(parent, files, commitMessage(home, folder, changed, code));
  const refusal = await repository.push(branch, commit);
  if (refusal === undefined) notePushed(home, folder, changed);
  return refusal;
}
