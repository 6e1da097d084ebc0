import { isoTime } from "../base/clock.ts";
import { CockpitError } from "../base/errors.ts";
import { newId } from "../base/ids.ts";
import { STAGES_MAX } from "../base/limits.ts";
import { loadBoard } from "../board/board.ts";
import { findTask } from "../board/tasks/find.ts";
import { needOfToolName } from "../compat/names.ts";
import type { Session } from "../core/session.ts";
import { requirePerson } from "../oversight/person.ts";
import { loadStages, type Need, NEEDS, type PlannedStage, type Stage } from "./plan_log.ts";

export interface StageDraft {
  id?: string;
  title: string;
  out?: string;
  tasks?: string[];
  needs?: string[];
  human?: boolean;
}

function toNeed(typed: string): Need {
  const need = NEEDS.find((need) => need === needOfToolName(typed));
  if (need) return need;
  throw new CockpitError("usage", `A stage cannot need "${typed}"`, `Choose from: ${NEEDS.join(", ")}`);
}

/** A new stage that reuses a finished stage's name is not the same stage, or it would start out finished. */
function isSame(draft: StageDraft, stage: Stage): boolean {
  if (draft.id === stage.id || draft.title === stage.title) return true;
  return draft.id !== undefined && draft.id === stage.name && stage.status !== "done";
}

function requireDistinct(what: string, values: (string | undefined)[]): void {
  const seen = new Set<string>();
  for (const value of values) {
    if (value === undefined) continue;
    if (seen.has(value)) {
      throw new CockpitError("refused", `Two stages have the ${what} "${value}"`, "Give it to one stage only");
    }
    seen.add(value);
  }
}

/** Planning again must not be a way around a requirement. */
function requireNoWeaker(session: Session, before: Stage[], after: PlannedStage[]): void {
  for (const old of before.filter(({ status }) => status !== "done")) {
    const { human = false, needs = [] } = after.find(({ id }) => id === old.id) ?? {};
    const dropped: string[] = old.needs.filter((need) => !needs.includes(need));
    if (old.human && !human) dropped.unshift("approval");
    const hint = "Keep the stage and its requirements in the new plan, or ask with `cockpit decide`";
    if (dropped.length > 0) requirePerson(session, `drop the ${dropped.join(" and ")} that ${old.id} needs`, hint);
  }
}

/** Replaces the plan with what `edit` makes of the present one. A stage that stays keeps its id and its status. */
export function replan(session: Session, edit: (stages: Stage[]) => StageDraft[]): Promise<void> {
  return session.write(async (transaction) => {
    const before = loadStages(session);
    const board = await loadBoard(session);
    const drafts = edit(before);
    if (drafts.length > STAGES_MAX) {
      throw new CockpitError("too_large", `A plan has at most ${STAGES_MAX} stages`, "Use tasks for the smaller steps");
    }
    const stages = drafts.map((draft): PlannedStage => {
      const old = before.find((stage) => isSame(draft, stage));
      const tasks = (draft.tasks ?? []).map((typed) => old?.tasks.includes(typed) ? typed : findTask(board, typed).id);
      return {
        id: old?.id ?? newId("stage"),
        name: draft.id === old?.id ? old?.name : draft.id,
        title: draft.title,
        out: draft.out,
        tasks: [...new Set(tasks)],
        needs: [...new Set(draft.needs?.map(toNeed))],
        human: draft.human ?? false,
        planned: old?.planned ?? isoTime(session.nowMs()),
      };
    });
    requireDistinct("title", stages.map(({ title }) => title));
    requireDistinct("id", stages.flatMap(({ id, name }) => [id, name]));
    requireDistinct("task", stages.flatMap(({ tasks }) => tasks));
    requireNoWeaker(session, before, stages);
    transaction.record("plan.set", { stages });
  });
}
