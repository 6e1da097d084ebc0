// Every call loads this file and all that it imports. So what only some calls need is imported when they ask for it.

import { admitPastDecisions } from "../agents/blocking.ts";
import { noneIfUnavailable } from "../base/errors.ts";
import { startBoard } from "../board/starter.ts";
import type { ExtraGrants } from "../core/grants.ts";
import type { App } from "../core/session.ts";
import type { Workspace } from "../core/workspace.ts";
import { watchedGrants } from "../evidence/outside/watched.ts";
import { tasksAwaitingAnswers } from "../oversight/decisions/list.ts";
import { laterTasks } from "../plan/plan_log.ts";
import { sharingByHome } from "../share/home_sharing.ts";
import { siblingGrants } from "../sharing/sibling_stamps.ts";
import { threadGrants } from "../threads/grants.ts";
import { afterCall } from "./after_call.ts";
import { allDependents } from "./dependents.ts";
import { KINDS } from "./kinds.ts";

export const APP: App = {
  kinds: KINDS,
  sharing: sharingByHome,
  admit: admitPastDecisions,
  afterCall,
  createMissingFiles: (transaction, { workspace }) => startBoard(transaction, workspace),
  taskObstacles: async (session) => [await tasksAwaitingAnswers(session), laterTasks(session)],
  dependents: allDependents,

  lookups: async () => (await import("./lookups.ts")).LOOKUPS,
  finishSteps: async () => (await import("./finish_steps.ts")).FINISH_STEPS,
  checkStates: async (session) => (await import("../checks/judge.ts")).judgeChecks(session),
  unpushedTasks: async ({ workspace }) => (await import("../share/unpushed_tasks.ts")).unpushedTasks(workspace),
  proofs: {
    resolve: async (typed, session) => (await import("../evidence/proofs.ts")).proofs.resolve(typed, session),
    valid: async (ids, session) => (await import("../evidence/proofs.ts")).proofs.valid(ids, session),
  },
  async taskWarnings(session, taskId) {
    const { warningsAfterTake } = await import("../overlap/after_take.ts");
    // The task is already taken, so a failure of git must not make the take look failed.
    return warningsAfterTake(session, taskId).catch(noneIfUnavailable);
  },
};

/** What the features need outside the workspace, by the user's own settings. */
export function configuredGrants(workspace: Workspace): ExtraGrants[] {
  return [{ watched: [...watchedGrants(workspace), ...siblingGrants(workspace)] }, threadGrants(workspace)];
}
