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

/** For each finished task whose code this tree lacks, the branch that has it. */
export const AWAITED_MERGES: Projection<Map<string, string>, "task.done" | "task.delivered" | "task.reopened"> = {
  name: "awaited-merges",
  version: 1,
  types: ["task.done", "task.delivered", "task.reopened"],
  initial: () => new Map(),
  apply(branches, { type, data }) {
    if (type === "task.done" && data.awaits_merge) branches.set(data.id, data.awaits_merge);
    else branches.delete(data.id);
  },
};

/** The branch that other trees must merge for this task. One that nobody took, ticked on the main branch, has no code. */
export async function branchToAwait(session: Session, taskId: string): Promise<string | undefined> {
  const { home, git } = session.workspace;
  if (!home || home.settings.isPrivate) return undefined;
  const hasCode = leasesInForce(session).has(taskId) || await isOnSideBranch(session);
  return hasCode ? await currentBranch(git!) ?? "a detached HEAD" : undefined;
}
