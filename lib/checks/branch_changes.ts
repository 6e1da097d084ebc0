import type { TaskOutcome } from "../board/finishing.ts";
import type { Session } from "../core/session.ts";
import { checksInCommit, missingFrom, passingRuns } from "./gate.ts";
import { judgeChecks } from "./judge.ts";
import { examineChanges } from "./task_changes.ts";

/** Which of the changes since a commit the passing checks exercise, whether or not a task covers them. */
export async function examineBranch(session: Session, commit: string): Promise<TaskOutcome> {
  const checks = await judgeChecks(session);
  const dropped_checks = missingFrom(checks, await checksInCommit(session, commit));
  if (checks.length === 0) return { dropped_checks };
  const changes = await examineChanges(session, { commit, since: undefined }, checks, passingRuns(session, checks));
  return { ...changes, dropped_checks };
}
