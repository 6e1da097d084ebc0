import { CockpitError } from "../base/errors.ts";
import { shortList } from "../base/fit.ts";
import { resolveId } from "../base/ids.ts";
import type { Session } from "../core/session.ts";
import { recordQuestion } from "../oversight/decisions/ask.ts";
import { waitCall } from "../oversight/decisions/wording.ts";
import { isPerson } from "../oversight/person.ts";
import { loadStages, type Stage, type StageMark } from "./plan_log.ts";
import { approvalOf, requirementsOf } from "./requirements.ts";

const APPROVE = 0;

/** By its planner's name, its place ("2" or "P2") or its id. */
function findStage(stages: Stage[], typed: string): Stage {
  return stages.find(({ name, title }) => name === typed || title === typed) ??
    stages[Number(/^P?(\d{1,3})$/i.exec(typed)?.[1]) - 1] ??
    resolveId(stages, typed, { kind: "Stage", listedBy: "plan" });
}

/** Moves a stage. An agent that would close one which needs approval asks for it instead, and is refused for now. */
export async function setStage(session: Session, typed: string, status: StageMark["status"], named: string[]) {
  const { id, awaited } = await session.write(async (transaction): Promise<{ id: string; awaited?: string }> => {
    const stages = loadStages(session);
    const stage = findStage(stages, typed);
    const { id, title } = stage;
    const mark: StageMark = { id, title, status };
    if (status === stage.status) return { id };
    if (status === "done") {
      const { missing, met_by } = await requirementsOf(session, stages, stage, named);
      if (missing.length > 0) {
        const hint =
          "Finish its tasks with their evidence, or name a run, claim or report made in this stage as evidence";
        throw new CockpitError("refused", `${id} still needs ${shortList(missing, 5)}`, hint);
      }
      const asked = stage.human ? await approvalOf(session, stage) : undefined;
      const approver = isPerson(session) ? session.actor.name : asked?.answer?.option === APPROVE && asked.answer.by;
      if (stage.human && !approver) {
        const awaited = asked?.status === "open" ? asked.id : recordQuestion(session, transaction, {
          question: `May the stage "${title}" close?`,
          options: ["Approve", "Not yet"],
          recommendation: APPROVE,
          reason: `Everything else that it needs is there.${stage.out ? ` It was to produce: ${stage.out}` : ""}`,
          grounds: met_by.filter((id) => /^(run|claim)-/.test(id)),
          blocking: false,
          cause: { kind: "stage", stage: id },
        });
        return { id, awaited };
      }
      if (asked?.status === "open") {
        transaction.record("decision.cleared", { id: asked.id, reason: `${approver} closed ${id}` });
      }
      Object.assign(mark, { met_by }, stage.human && { approved_by: approver });
    }
    transaction.record("stage.set", mark);
    return { id };
  });
  if (!awaited) return id;
  const hint = `Wait with ${waitCall(session, awaited)}, then close the stage again`;
  throw new CockpitError("refused", `${id} needs a person's approval, which ${awaited} asks for`, hint);
}
