// The question by which a person lets a stage close.

import type { Session } from "../core/session.ts";
import type { Transaction } from "../core/transaction.ts";
import { recordQuestion } from "../oversight/decisions/ask.ts";
import { type Decision, listDecisions } from "../oversight/decisions/list.ts";
import type { Stage } from "./plan_log.ts";

const OPTIONS = ["Approve", "Not yet"];
const APPROVE = 0;

/** Gives the question's id. `metBy` are the records that meet the stage's needs. */
export function askForApproval(session: Session, transaction: Transaction, stage: Stage, metBy: string[]): string {
  return recordQuestion(session, transaction, {
    question: `May the stage "${stage.title}" close?`,
    options: OPTIONS,
    recommendation: APPROVE,
    reason: `Everything else that it needs is there.${stage.out ? ` It was to produce: ${stage.out}` : ""}`,
    grounds: metBy.filter((id) => /^(run|claim)-/.test(id)),
    blocking: false,
    cause: { kind: "stage", stage: stage.id },
  });
}

/** The latest question about approving a stage, unless the stage has been reopened since. */
export async function approvalOf(session: Session, { id, mark }: Stage): Promise<Decision | undefined> {
  const sinceClock = mark?.status === "done" ? 0 : mark?.clock ?? 0;
  return (await listDecisions(session)).findLast(({ cause, clock, status }) =>
    cause?.kind === "stage" && cause.stage === id && (status === "open" || clock > sinceClock)
  );
}

/** Who approved the stage; undefined if there is no answer yet, or it was another one. */
export function approverOf(question: Decision | undefined): string | undefined {
  return question?.answer?.option === APPROVE ? question.answer.by : undefined;
}
