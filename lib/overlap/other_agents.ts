import { leasesInForce } from "../board/tasks/holders.ts";
import type { Session } from "../core/session.ts";
import { refChecker } from "../git/refs.ts";
import { remoteBranches, shortBranchName } from "../git/remote_branches.ts";
import type { Repository } from "../git/repository.ts";
import { otherWorktrees } from "../git/worktrees.ts";
import { type Lease, liveLeases } from "../sharing/leases.ts";
import { isOfOtherClone } from "../sharing/remote_leases.ts";
import { liveWhereabouts } from "./whereabouts.ts";

/** A live agent whose files are not this worktree's. */
export interface OtherAgent {
  name: string;
  /** The tasks that it holds, else the last one that it took. */
  tasks: string[];
  /** Its worktree in this clone, or the full ref of the branch that it pushed from another. */
  place: Repository | string;
}

type HeldTask = [task: string, lease: Lease];

/** One for each place: git cannot tell apart the edits of two agents in one worktree. */
export async function otherAgents(session: Session): Promise<OtherAgent[]> {
  const { git } = session.workspace;
  if (!git) return [];
  const leases = leasesInForce(session);
  const local = liveLeases(session.workspace);
  const elsewhere = [...leases].filter(([task, { key }]) => local.get(task)?.key !== key);
  return [...inOtherWorktrees(session, git, leases), ...await onOtherMachines(git, elsewhere)];
}

function inOtherWorktrees({ workspace }: Session, git: Repository, leases: Map<string, Lease>): OtherAgent[] {
  const notes = liveWhereabouts(workspace).filter(({ dir }) => dir !== git.dir);
  if (notes.length === 0) return [];
  return otherWorktrees(git).flatMap((worktree) => {
    const here = notes.filter(({ dir }) => dir === worktree.dir);
    const held = [...leases].filter(([, { key }]) => here.some(({ took }) => took?.key === key));
    if (held.length > 0) return [holderOf(held, worktree)];
    const note = here.find(({ took }) => took) ?? here[0];
    return note ? [{ name: note.agent, tasks: note.took ? [note.took.task] : [], place: worktree }] : [];
  });
}

function holderOf(held: HeldTask[], place: OtherAgent["place"]): OtherAgent {
  const [, { holder }] = held[0]!;
  return { name: holder, tasks: held.map(([task]) => task), place };
}

/** Only the agents whose branch has been fetched. Nothing else shows what they have changed. */
async function onOtherMachines(git: Repository, leases: HeldTask[]): Promise<OtherAgent[]> {
  if (leases.length === 0) return [];
  const [fetched, exists] = await Promise.all([remoteBranches(git), refChecker(git)]);
  function refOf(lease: Lease): string | undefined {
    // A shared board has the branch as its holder calls it. A take that was found on a branch has our name for that.
    if (isOfOtherClone(lease)) {
      return fetched.find((ref) => shortBranchName(ref).replace(/^.*?\//, "") === lease.branch);
    }
    return [`refs/remotes/${lease.branch}`, `refs/heads/${lease.branch}`].find(exists);
  }
  const byRef = Map.groupBy(leases, ([, lease]) => refOf(lease));
  return [...byRef].flatMap(([ref, held]) => ref ? [holderOf(held, ref)] : []);
}

/** Stays the same for as long as the agent stays in one place with the same tasks. */
export function keyOfAgent({ tasks, place }: OtherAgent): string {
  return [typeof place === "string" ? place : place.dir, ...tasks].join(" ");
}
