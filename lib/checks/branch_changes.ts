import type { TaskOutcome } from "../board/finishing.ts";
import type { Session } from "../core/session.ts";
import { checksInCommit, lackingIn, passingRuns } from "./gate.ts";
import { judgeChecks } from "./judge.ts";
import { examineChanges } from "./task_changes.ts";

/** How much of all that has changed since a commit the checks stand behind now, whether or not a task covers it. */
export async function examineBranch(session: Session, commit: string): Promise<TaskOutcome> {
  const checks = await judgeChecks(session);
  const dropped_checks = lackingIn(checks, await checksInCommit(session, commit));
  if (checks.length === 0) return { dropped_checks };
  const changes = await examineChanges(session, { commit, since: undefined }, checks, passingRuns(session, checks));
  return { ...changes, dropped_checks };
}
