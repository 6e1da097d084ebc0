import { CockpitError } from "../base/errors.ts";
import { shortList } from "../base/fit.ts";
import { resolveId } from "../base/ids.ts";
import type { Session } from "../core/session.ts";
import type { Transaction } from "../core/transaction.ts";
import { waitCall } from "../oversight/decisions/wording.ts";
import { isPerson } from "../oversight/person.ts";
import { approvalOf, approverOf, askForApproval } from "./approval.ts";
import { loadStages, type Stage, type StageMark } from "./plan_log.ts";
import { requirementsOf } from "./requirements.ts";

/** By its planner's name, its place ("2" or "P2") or its id. */
function findStage(stages: Stage[], typed: string): Stage {
  const named = stages.find(({ name, title }) => name === typed || title === typed);
  const place = Number(/^P?(\d{1,3})$/i.exec(typed)?.[1]);
  return named ?? stages[place - 1] ?? resolveId(stages, typed, { kind: "Stage", listedBy: "plan" });
}

/** Closes a stage whose needs are met. If it lacks only a person's approval, gives the id of the question about that. */
async function closeStage(
  session: Session,
  transaction: Transaction,
  stages: Stage[],
  stage: Stage,
  evidence: string[],
): Promise<string | undefined> {
  const { id, title } = stage;
  const { missing, met_by } = await requirementsOf(session, stages, stage, evidence);
  if (missing.length > 0) {
    const hint = "Finish its tasks with their evidence, or name a run, claim or report made in this stage as evidence";
    throw new CockpitError("refused", `${id} still needs ${shortList(missing, 5)}`, hint);
  }
  const mark: StageMark = { id, title, status: "done", met_by };
  if (stage.human) {
    const question = await approvalOf(session, stage);
    const openId = question?.status === "open" ? question.id : undefined;
    const approver = isPerson(session) ? session.actor.name : approverOf(question);
    if (!approver) return openId ?? askForApproval(session, transaction, stage, met_by);
    if (openId) transaction.record("decision.cleared", { id: openId, reason: `${approver} closed ${id}` });
    mark.approved_by = approver;
  }
  transaction.record("stage.set", mark);
}

/**
 * Sets a stage's status, and gives its id. An agent that tries to close a stage which needs approval asks for that
 * instead, and is refused for now.
 */
export async function setStage(
  session: Session,
  typed: string,
  status: StageMark["status"],
  evidence: string[],
): Promise<string> {
  const { id, awaited } = await session.write(async (transaction): Promise<{ id: string; awaited?: string }> => {
    const stages = loadStages(session);
    const stage = findStage(stages, typed);
    const { id, title } = stage;
    if (status === stage.status) return { id };
    if (status === "done") return { id, awaited: await closeStage(session, transaction, stages, stage, evidence) };
    transaction.record("stage.set", { id, title, status });
    return { id };
  });
  if (!awaited) return id;
  // Thrown only after the write, so that the question is kept.
  const hint = `Wait with ${waitCall(session, awaited)}, then close the stage again`;
  throw new CockpitError("refused", `${id} needs a person's approval, which ${awaited} asks for`, hint);
}
