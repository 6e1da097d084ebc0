import { abbreviates, resolveId } from "../../base/ids.ts";
import type { Session } from "../../core/session.ts";
import { ON_OLD_COMMIT } from "../../sharing/old_commit.ts";
import { type Cause, decisionLog, type DecisionParts, type Question } from "./decision_log.ts";

export type Decision = Omit<Question, "task" | "cause"> & {
  time: string;
  clock: number;
  status: "open" | "answered" | "cleared";
  asker: string;
  task: string | null;
  /** Set while the question is on a sibling worktree's branch and not on this one. */
  branch: string | null;
  cause: Cause | null;
  answer: { option: number | null; choice: string; comment: string; by: string; time: string } | null;
  /** Why its cause no longer holds. */
  cleared: string | null;
  adr: string | null;
};

function statusOf({ answered, cleared }: DecisionParts): Decision["status"] {
  if (answered) return "answered";
  return cleared ? "cleared" : "open";
}

/** Empty while the question itself has not reached this worktree. */
function assemble(parts: DecisionParts): Decision[] {
  const { asked, answered, cleared, adr } = parts;
  if (!asked) return [];
  const { actor, branch, task, cause, ...question } = asked;
  const { option = null, choice = "", comment = "", actor: by = "", time = "" } = answered ?? {};
  return [{
    ...question,
    status: statusOf(parts),
    asker: actor,
    task: task ?? null,
    branch: branch ?? null,
    cause: cause ?? null,
    answer: answered ? { option, choice, comment, by, time } : null,
    cleared: cleared ?? null,
    adr: adr ?? null,
  }];
}

/** Whether cockpit raised it by itself, and it is still open. */
function isOpenFinding(parts: DecisionParts): boolean {
  return Boolean(parts.asked?.cause) && statusOf(parts) === "open";
}

async function allParts(session: Session): Promise<DecisionParts[]> {
  const parts = [...session.fold(decisionLog).values()];
  // Uncommitted ledger files stay through a checkout, but what cockpit found on the branch is not true of an old commit.
  const isElsewhere = parts.some(isOpenFinding) && await session.fact(ON_OLD_COMMIT);
  return isElsewhere ? parts.filter((part) => !isOpenFinding(part)) : parts;
}

function inOrder(parts: DecisionParts[]): Decision[] {
  return parts.flatMap(assemble).sort((a, b) => a.clock - b.clock);
}

/** Every decision of this worktree and its siblings, oldest first; or those with these ids. */
export async function listDecisions(session: Session, ids?: ReadonlySet<string>): Promise<Decision[]> {
  return inOrder((await session.once(allParts)).filter(({ asked }) => asked && (!ids || ids.has(asked.id))));
}

/** Every board call asks for these, so past decisions are not even assembled. */
export async function openDecisions(session: Session): Promise<Decision[]> {
  return inOrder((await session.once(allParts)).filter(({ answered, cleared }) => !answered && !cleared));
}

export async function requireDecision(session: Session, typed: string): Promise<Decision> {
  const named = (await session.once(allParts)).filter(({ asked }) => asked && abbreviates(typed, asked.id));
  return resolveId(inOrder(named), typed, { kind: "Decision", listedBy: "decisions" });
}

/** The tasks that wait for a person's answer, by id, each with the reason. */
export async function tasksAwaitingAnswers(session: Session): Promise<Map<string, string>> {
  const blocking = (await openDecisions(session)).filter(({ blocking, task }) => blocking && task);
  return new Map(blocking.map(({ id, task }) => [task!, `a person's answer to ${id}`]));
}

export function blockingFirst(decisions: readonly Decision[]): Decision[] {
  return decisions.toSorted((a, b) => Number(b.blocking) - Number(a.blocking));
}
