import { shortList } from "../base/fit.ts";
import { matchId } from "../base/ids.ts";
import { loadBoard } from "../board/board.ts";
import { tasksWithIds } from "../board/tasks/find.ts";
import type { BriefSection } from "../core/feature.ts";
import type { Shown } from "../core/record_kind.ts";
import type { Session } from "../core/session.ts";
import { loadStages } from "./plan_log.ts";
import { approvalOf, requirementsOf } from "./requirements.ts";

/** The stages with their tasks. What is missing is worked out for the current one, the first that is not done. */
export async function viewStages(session: Session) {
  const stages = loadStages(session);
  if (stages.length === 0) return [];
  const board = await loadBoard(session);
  const current = stages.find(({ status }) => status !== "done");
  const { missing = [], fulfilments = [] } = current ? await requirementsOf(session, stages, current) : {};
  const approval = current?.human ? await approvalOf(session, current) : undefined;
  if (current?.human && approval?.answer?.option !== 0) missing.push("a person's approval");
  return stages.map((stage) => {
    const { mark, tasks, ...planned } = stage;
    return {
      ...planned,
      current: stage === current,
      tasks: tasksWithIds(session, board, tasks).filter(({ dropped }) => dropped === null).map((
        { id, text, completed },
      ) => ({ id, text, completed })),
      missing: stage === current ? missing : [],
      fulfilments: stage === current ? fulfilments : [],
      met_by: mark?.met_by ?? [],
      approved_by: mark?.approved_by ?? null,
    };
  });
}

export type StageView = Awaited<ReturnType<typeof viewStages>>[number];

function progressText({ current, missing, needs, human, status, approved_by }: StageView): string {
  if (current) return missing.length > 0 ? `still needs ${shortList(missing, 5)}` : "can be closed";
  if (status === "done") return approved_by ? `approved by ${approved_by}` : "";
  const required = [...needs, ...human ? ["approval"] : []];
  return required.length > 0 ? `needs ${required.join(", ")}` : "";
}

export function stageText(stage: StageView): string {
  const { id, name, status, title, out, tasks } = stage;
  const progress = progressText(stage);
  return [
    `${name ?? id} ${status}: ${title}${out ? ` → ${out}` : ""}${progress && ` (${progress})`}`,
    ...tasks.map(({ id, text, completed }) => `     [${completed ? "x" : " "}] ${id}  ${text}`),
  ].join("\n");
}

export async function planBrief(session: Session) {
  const stages = await viewStages(session);
  const index = stages.findIndex(({ current }) => current);
  const stage = stages[index];
  const sections: BriefSection[] = stage
    ? [{ urgency: 62, title: `Stage ${index + 1} of ${stages.length}: ${stage.title} (${progressText(stage)})` }]
    : [];
  return { facts: { stage: stage ? { id: stage.id, title: stage.title, missing: stage.missing } : null }, sections };
}

export async function showStage(typed: string, session: Session): Promise<Shown | undefined> {
  const { id } = matchId(loadStages(session), typed) ?? {};
  const record = id ? (await viewStages(session)).find((stage) => stage.id === id) : undefined;
  return record && { kind: "stage", id: record.id, text: stageText(record), record };
}

/** The tasks of later stages wait for the current one, which is what makes its approval a gate. */
export function laterTasks(session: Session): Map<string, string> {
  const [current, ...later] = loadStages(session).filter(({ status }) => status !== "done");
  return new Map(later.flatMap(({ tasks }) => tasks.map((id) => [id, `the end of the stage "${current!.title}"`])));
}
