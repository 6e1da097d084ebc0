import { shortList } from "../base/fit.ts";
import { matchId } from "../base/ids.ts";
import { loadBoard } from "../board/board.ts";
import { type Proof, proofJudge } from "../board/proofs.ts";
import { tasksWithIds } from "../board/tasks/find.ts";
import type { Brief, BriefSection } from "../core/brief.ts";
import type { Shown } from "../core/lookup.ts";
import type { Session } from "../core/session.ts";
import { approvalOf, approverOf } from "./approval.ts";
import { loadStages, type Stage } from "./plan_log.ts";
import { type Fulfilment, requirementsOf } from "./requirements.ts";

export type StageView = Omit<Stage, "mark" | "tasks"> & {
  /** It is the first stage that is not done. */
  current: boolean;
  tasks: { id: string; text: string; completed: boolean }[];
  missing: string[];
  fulfilments: Fulfilment[];
  met_by: string[];
  /** Whether the runs and claims on which it was closed still hold. */
  proof: Proof;
  approved_by: string | null;
};

/** The stages with their tasks. What is missing is worked out only for the current one. */
export async function viewStages(session: Session): Promise<StageView[]> {
  const stages = loadStages(session);
  if (stages.length === 0) return [];
  const board = await loadBoard(session);
  const current = stages.find(({ status }) => status !== "done");
  const { missing = [], fulfilments = [] } = current ? await requirementsOf(session, stages, current) : {};
  if (current?.human && approverOf(await approvalOf(session, current)) === undefined) {
    missing.push("a person's approval");
  }
  const judge = await proofJudge(session, stages.flatMap(evidenceOf));
  return stages.map((stage) => {
    const { mark, tasks, ...planned } = stage;
    const kept = tasksWithIds(session, board, tasks).filter(({ dropped }) => dropped === null);
    return {
      ...planned,
      current: stage === current,
      tasks: kept.map(({ id, text, completed }) => ({ id, text, completed })),
      missing: stage === current ? missing : [],
      fulfilments: stage === current ? fulfilments : [],
      met_by: mark?.met_by ?? [],
      proof: judge(evidenceOf(stage)),
      approved_by: mark?.approved_by ?? null,
    };
  });
}

function evidenceOf({ status, mark }: Stage): string[] {
  const records = status === "done" ? mark?.met_by ?? [] : [];
  return records.filter((id) => id.startsWith("run-") || id.startsWith("claim-"));
}

function progressText({ current, missing, needs, human, status, proof, approved_by }: StageView): string {
  if (current) return missing.length > 0 ? `still needs ${shortList(missing, 5)}` : "can be closed";
  if (proof === "stale") return "evidence stale: needs a recheck";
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

type PlanFacts = { stage: Pick<StageView, "id" | "title" | "missing"> | null };

export async function planBrief(session: Session): Promise<Brief<PlanFacts>> {
  const stages = await viewStages(session);
  const index = stages.findIndex(({ current }) => current);
  const stage = stages[index];
  if (!stage) return { facts: { stage: null }, sections: [] };
  const { id, title, missing } = stage;
  const section: BriefSection = {
    urgency: 62,
    title: `Stage ${index + 1} of ${stages.length}: ${title} (${progressText(stage)})`,
  };
  return { facts: { stage: { id, title, missing } }, sections: [section] };
}

export async function showStage(typed: string, session: Session): Promise<Shown | undefined> {
  const { id } = matchId(loadStages(session), typed) ?? {};
  const record = id ? (await viewStages(session)).find((stage) => stage.id === id) : undefined;
  return record && { kind: "stage", id: record.id, text: stageText(record), record };
}
