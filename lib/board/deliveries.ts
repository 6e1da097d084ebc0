// A shared board shows a task as done before its code is merged. What depends on that task must wait for the code.

import type { RecordKind } from "../core/record_kind.ts";
import type { Session } from "../core/session.ts";
import { currentBranch } from "../git/refs.ts";
import type { Projection } from "../store/ledger/ledger.ts";
import { isOnSideBranch } from "./side_handover.ts";
import { leasesInForce } from "./tasks/holders.ts";

export const deliveries: RecordKind<null, "task.delivered"> = {
  name: "deliveries",
  version: 1,
  scope: "tree",
  types: ["task.delivered"],
  initial: () => null,
  apply() {},
  describe: ({ data }) => `${data.id} ${data.text}`,
};

export type AwaitedMerge = {
  branch: string;
  /** Set once the task is archived, when the board no longer says whose sub-task it was. */
  archived?: { parent: string | null };
};

type Delivery = "task.done" | "task.delivered" | "task.reopened" | "task.archived";

/** For each finished task whose code this tree lacks, the branch that has it. */
export const AWAITED_MERGES: Projection<Map<string, AwaitedMerge>, Delivery> = {
  name: "awaited-merges",
  version: 2,
  types: ["task.done", "task.delivered", "task.reopened", "task.archived"],
  initial: () => new Map(),
  apply(awaited, { type, data }) {
    if (type === "task.archived") {
      for (const id of data.ids) if (awaited.has(id)) awaited.get(id)!.archived = { parent: data.parent };
    } else if (type === "task.done" && data.awaits_merge) awaited.set(data.id, { branch: data.awaits_merge });
    else awaited.delete(data.id);
  },
};

/** Why tasks wait for the code of archived ones. */
export interface ArchivedDeliveries {
  /** By the id of the archived task, for those that come after it. */
  ofPrerequisite: Map<string, string>;
  /** By the id of its parent. */
  ofParent: Map<string, string>;
}

export function archivedDeliveries(session: Session): ArchivedDeliveries {
  const ofPrerequisite = new Map<string, string>();
  const ofParent = new Map<string, string>();
  for (const [id, { branch, archived }] of session.fold(AWAITED_MERGES)) {
    if (!archived) continue;
    ofPrerequisite.set(id, awaitedMerge(branch, id));
    if (archived.parent !== null) ofParent.set(archived.parent, awaitedMerge(branch, id));
  }
  return { ofPrerequisite, ofParent };
}

export function awaitedMerge(branch: string, taskId: string): string {
  return `the merge of ${branch}, where ${taskId} was finished`;
}

/** The branch that other trees must merge for this task. One that nobody took, ticked on the main branch, has no code. */
export async function branchToAwait(session: Session, taskId: string): Promise<string | undefined> {
  const { home, git } = session.workspace;
  if (!home || home.settings.isPrivate) return undefined;
  const hasCode = leasesInForce(session).has(taskId) || await isOnSideBranch(session);
  return hasCode ? await currentBranch(git!) ?? "a detached HEAD" : undefined;
}
