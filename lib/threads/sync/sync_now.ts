import { asCockpitError, CockpitError } from "../../base/errors.ts";
import { PUSH_ATTEMPTS_MAX, REMOTE_WAIT_MS } from "../../base/limits.ts";
import { sleep } from "../../base/wait.ts";
import type { Workspace } from "../../core/workspace.ts";
import { tipOf } from "../../git/refs.ts";
import { withLock } from "../../store/lock.ts";
import { type Home, isMainBranch, type Remote } from "../storage/home.ts";
import { openHome } from "../storage/open_home.ts";
import { carryMerged } from "./carry.ts";
import { commitMessage } from "./commit_message.ts";
import { notePushed, pull } from "./exchange.ts";
import { RemoteRepository } from "./remote_repository.ts";
import { remoteThreads } from "./remote_threads.ts";
import { branchFolders, folderStamp, isActive, readState, type SyncState, writeState } from "./sync_status.ts";

/** One sync's parts. */
interface Round {
  workspace: Workspace;
  home: Home;
  repository: RemoteRepository;
  state: SyncState;
  /** Files that could not be read, by name. */
  skipped: Map<string, CockpitError>;
}

/**
 * Fetches, merges and pushes, and records how that went. True if the remote now has everything.
 * Its lock keeps out only other syncs: writers never wait for the network. `begun` is called once it is held.
 */
export async function syncNow(workspace: Workspace, begun?: () => void): Promise<boolean> {
  const home = await openHome(workspace);
  const { remote } = home;
  if (!remote) return true;
  return await withLock(`${remote.store}/.local/sync.lock`, async () => {
    begun?.();
    const state = { ...readState(remote), problem: undefined } as SyncState;
    try {
      await syncUntilAccepted(workspace, home, remote, state);
      state.syncedMs = workspace.nowMs();
    } catch (thrown) {
      const { message, hint } = asCockpitError(thrown);
      state.problem = { message, fix: hint };
    }
    writeState(remote, { ...state, attemptedMs: workspace.nowMs() });
    return state.problem === undefined;
  }, 4 * REMOTE_WAIT_MS);
}

async function syncUntilAccepted(workspace: Workspace, home: Home, remote: Remote, state: SyncState): Promise<void> {
  const repository = await RemoteRepository.open(workspace.root, remote);
  const round: Round = { workspace, home, repository, state, skipped: new Map() };
  for (let attempt = 1;; attempt++) {
    try {
      await repository.fetch();
    } finally {
      // Threads follow their merged code even while the remote is away.
      if (remote.codeBranch !== undefined) await carryMerged(workspace, home, repository, state);
    }
    const refusal = await exchangeAll(round, remote);
    if (refusal === undefined) break;
    if (attempt === PUSH_ATTEMPTS_MAX) {
      const hint = "The entries are safe here. Fix what the remote reports, then run `cockpit sync`";
      throw new CockpitError("refused", `The remote refused the push: ${refusal}`, hint);
    }
    // Clones that lost a race together must not return together.
    await sleep(Math.random() * 50 * attempt);
  }
  for (const error of round.skipped.values()) throw error;
}

/** Gives the first refusal, if there was one. A refused branch does not hold back the others. */
async function exchangeAll(round: Round, remote: Remote): Promise<string | undefined> {
  const { workspace, home, repository, state } = round;
  const { codeBranch } = remote;
  const trunk = await repository.trunk(codeBranch && isMainBranch(codeBranch) ? codeBranch : undefined);
  let refusal = await exchange(round, home.trunk, trunk);
  if (home.folder !== home.trunk) await carryMerged(workspace, home, repository, state);
  for (const [branch, folder] of branchFolders(remote)) {
    if (!isActive(home, folder, state)) continue;
    const stamp = folderStamp(folder);
    const refused = await exchange(round, folder, branch, trunk);
    (state.pushed ??= {})[folder] = refused === undefined ? stamp : undefined;
    refusal ??= refused;
  }
  return refusal;
}

/** `trunk` is given for a paired branch, which starts from it. */
async function exchange(round: Round, folder: string, branch: string, trunk?: string): Promise<string | undefined> {
  const { workspace, home, repository, skipped } = round;
  const parent = repository.heads.get(branch) ?? repository.heads.get(trunk ?? branch);
  const changed = await pull(home, folder, await remoteThreads(repository, parent, skipped), skipped);
  if (changed.length === 0) return undefined;
  const code = trunk === undefined ? undefined : { branch, tip: await tipOf(workspace.root, branch) ?? undefined };
  const files = new Map(changed.map(({ name, text }) => [name, text]));
  const refusal = await repository.push(branch, parent, files, commitMessage(home, folder, changed, code));
  if (refusal === undefined) notePushed(home, folder, changed);
  return refusal;
}
