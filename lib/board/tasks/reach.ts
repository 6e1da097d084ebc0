// Whether a task's changes and its lease have reached the remote, where other clones share the board.

import type { Session } from "../../core/session.ts";
import { isOfOtherClone } from "../../sharing/remote_leases.ts";
import type { Tasks } from "./views.ts";

declare module "../../core/session.ts" {
  interface App {
    /** What the board's remote lacks. Undefined if there is no remote. */
    unpushedTasks(session: Session): Promise<UnpushedTasks | undefined>;
  }
}

export interface UnpushedTasks {
  /** Whether the remote has another version of the task, has one that is gone here, or lacks it. */
  differs(taskId: string): boolean;
  lacksLease(taskId: string, since: string): boolean;
}

/** What does not apply is left out. */
export interface TaskReach {
  /** It was changed in this clone, and the remote does not have that yet. */
  unpushed?: true;
  /** Its holder works in another clone, under this login if that is known. */
  held_elsewhere?: { login: string | null };
  /** The remote does not have its lease, so another clone may take it too. */
  held_here_only?: true;
}

export async function reachJudge(session: Session, { leases, board }: Tasks): Promise<(taskId: string) => TaskReach> {
  const unpushed = await session.fact({ look: session.app.unpushedTasks, recall: () => Promise.resolve(undefined) });
  return (id) => {
    const lease = board.byId.get(id)?.completed === false ? leases.get(id) : undefined;
    const reach: TaskReach = {};
    if (unpushed?.differs(id)) reach.unpushed = true;
    if (lease && isOfOtherClone(lease)) reach.held_elsewhere = { login: lease.login ?? null };
    else if (lease && unpushed?.lacksLease(id, lease.since)) reach.held_here_only = true;
    return reach;
  };
}

export function reachLines({ unpushed, held_here_only }: TaskReach): string[] {
  return [
    ...unpushed ? ["Changed in this clone, and not pushed yet"] : [],
    ...held_here_only ? ["Held in this clone alone, so another machine may take it too"] : [],
  ];
}
