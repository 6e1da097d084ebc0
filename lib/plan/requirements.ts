import { abbreviates } from "../base/ids.ts";
import { loadBoard } from "../board/board.ts";
import { finishOf } from "../board/finishes.ts";
import { tasksWithIds } from "../board/tasks/find.ts";
import type { Session } from "../core/session.ts";
import { isLive } from "../evidence/claims/claim_record.ts";
import { openEvidence } from "../evidence/evidence.ts";
import { runHistory } from "../evidence/runs/run_history.ts";
import { commandLine, succeeded } from "../evidence/runs/run_record.ts";
import { reportLog } from "../oversight/changes/report_log.ts";
import { listDecisions } from "../oversight/decisions/list.ts";
import { isPerson } from "../oversight/person.ts";
import { approvalOf } from "./approval.ts";
import type { Need, Stage } from "./plan_log.ts";

/** A record that could meet a stage's need. */
interface Candidate {
  id: string;
  text: string;
  actor: string;
  time: string;
  /** It was made for one of the stage's tasks. */
  isForTask: boolean;
}

async function candidatesFor(need: Exclude<Need, "task">, tasks: string[], session: Session): Promise<Candidate[]> {
  const evidence = openEvidence(session);
  const cited = tasks.flatMap((task) => finishOf(session, task).rests_on);
  const proving = new Set([
    ...cited,
    ...cited.flatMap((id) => evidence.log.claims[id]?.evidence.map(({ run }) => run) ?? []),
  ]);
  switch (need) {
    case "run":
      return session.fold(runHistory).filter(succeeded).map(({ id, command, actor, startedAt }) => {
        return { id, text: commandLine(command), actor, time: startedAt, isForTask: proving.has(id) };
      });
    case "claim":
      return evidence.claims.filter(isLive).map(({ id, text, actor, time }) => {
        return { id, text, actor, time, isForTask: proving.has(id) };
      });
    case "report":
      return session.fold(reportLog).filter(({ files }) => files.length > 0)
        .map(({ id, summary, actor, time, task = "" }) => {
          return { id, text: summary, actor, time, isForTask: tasks.includes(task) };
        });
    case "decision":
      return (await listDecisions(session)).filter(({ answer, cause }) => answer && !cause)
        .map(({ id, question, asker, time, task }) => {
          return { id, text: question, actor: asker, time, isForTask: tasks.includes(task ?? "") };
        });
  }
}

/** Whether one need of a stage is met, and by what. */
export interface Fulfilment {
  need: Need;
  /** The record that meets it, or else one that would if it were given as evidence. */
  record: Pick<Candidate, "id" | "text"> | null;
  met: boolean;
}

interface Requirements {
  missing: string[];
  met_by: string[];
  fulfilments: Fulfilment[];
}

/** Runs and claims count only while they are valid. */
async function newestThatHolds(session: Session, need: Need, candidates: Candidate[]): Promise<Candidate | undefined> {
  if (need !== "run" && need !== "claim") return candidates.at(-1);
  for (const candidate of candidates.toReversed()) {
    if ((await openEvidence(session).proof([candidate.id])).status === "valid") return candidate;
  }
}

/**
 * What a stage still lacks before it can close. A valid record meets a need if any of these is true:
 * - It was made for one of the stage's tasks.
 * - It was made since the stage began, and is in `named` or in the request to approve the stage.
 * - The stage has no tasks, and the record was made since it began by the caller or by whoever started the stage. If
 *   the caller is a person, anyone's record counts, since a person closes a stage on the work of others.
 */
export async function requirementsOf(
  session: Session,
  stages: Stage[],
  stage: Stage,
  named: readonly string[] = [],
): Promise<Requirements> {
  const earlier = stages.slice(0, stages.indexOf(stage));
  const began = [stage.planned, ...earlier.map(({ mark }) => mark?.time ?? "")].sort().at(-1)!;
  const tasks = tasksWithIds(session, await loadBoard(session), stage.tasks).filter(({ dropped }) => dropped === null);
  const worker = stage.status === "active" ? stage.mark?.actor : undefined;
  const proposed = stage.human ? (await approvalOf(session, stage))?.rests_on ?? [] : [];
  const isRecent = ({ time }: Candidate): boolean => time >= began;
  const isOwn = ({ actor }: Candidate): boolean =>
    tasks.length === 0 && (isPerson(session) || actor === session.actor.name || actor === worker);
  const isIn = (ids: readonly string[], { id }: Candidate): boolean => ids.some((typed) => abbreviates(typed, id));
  // In this order, so that a stage closes on the records that were shown or named rather than on newer ones.
  const filters: ((candidate: Candidate) => boolean)[] = [
    (candidate) => isIn(named, candidate) && (candidate.isForTask || isRecent(candidate)),
    (candidate) => isIn(proposed, candidate) && isRecent(candidate),
    (candidate) => candidate.isForTask || (isRecent(candidate) && isOwn(candidate)),
  ];

  async function fulfil(need: Need): Promise<Fulfilment> {
    const brief = (found?: Pick<Candidate, "id" | "text">): Fulfilment["record"] =>
      found ? { id: found.id, text: found.text } : null;
    if (need === "task") return { need, record: brief(tasks[0]), met: tasks.length > 0 };
    const candidates = await candidatesFor(need, stage.tasks, session);
    for (const belongs of filters) {
      const found = await newestThatHolds(session, need, candidates.filter(belongs));
      if (found) return { need, record: brief(found), met: true };
    }
    return { need, record: brief(await newestThatHolds(session, need, candidates.filter(isRecent))), met: false };
  }

  const fulfilments: Fulfilment[] = [];
  for (const need of stage.needs) fulfilments.push(await fulfil(need));
  const missing = [
    ...earlier.filter(({ status }) => status !== "done").slice(0, 1).map(({ title }) => `the earlier stage "${title}"`),
    ...tasks.filter(({ completed }) => !completed).map(({ id }) => id),
    ...fulfilments.filter(({ met }) => !met).map(({ need }) => `a ${need} of its own`),
  ];
  return { missing, met_by: fulfilments.flatMap(({ met, record }) => met ? [record!.id] : []), fulfilments };
}
