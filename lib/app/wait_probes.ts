// What `wait` can sleep on. A probe looks once, and gives the news if there is any.

import type { BoardTask } from "../board/board_state.ts";
import { tasksWithIds } from "../board/tasks/find.ts";
import { Tasks } from "../board/tasks/views.ts";
import type { Session } from "../core/session.ts";
import { liveFolder, liveRuns } from "../evidence/execute/live_runs.ts";
import { runState } from "../evidence/runs/run_state.ts";
import { renderSummary } from "../evidence/runs/run_summary.ts";
import { concerns, isAsker, takeAnswers } from "../oversight/decisions/awaited.ts";
import { type Decision, openDecisions } from "../oversight/decisions/list.ts";
import { takeOutcome } from "../oversight/decisions/operations.ts";
import { outcomeLine } from "../oversight/decisions/wording.ts";
import type { Alarms } from "../oversight/sleep_until.ts";
import { liveLeases } from "../sharing/leases.ts";
import { callerKey } from "../sharing/presence.ts";
import { leasesOfOtherClones } from "../sharing/remote_leases.ts";
import type { ThreadSummary } from "../threads/summary.ts";
import { myTurns, threadSummary } from "../threads/turns.ts";

export interface News {
  event: "answered" | "cleared" | "run_ended" | "task_ready" | "task_done" | "task_removed" | "your_turn" | "closed";
  /** The decision, run or task, or the thread's topic. */
  id: string;
  text: string;
  answer?: Decision["answer"];
  status?: string;
  exit?: number | null;
  topic?: string;
}

export type Probe = (alarms: Alarms) => News | undefined | Promise<News | undefined>;

function decisionNews(decision: Decision): News {
  const { id, answer } = decision;
  return { event: answer ? "answered" : "cleared", id, answer, text: outcomeLine(decision) };
}

export function decisionEnds(session: Session, id: string): Probe {
  return async () => {
    const decision = await takeOutcome(session, id);
    return decision && decisionNews(decision);
  };
}

export function runEnds(session: Session, id: string): Probe {
  return (alarms) => {
    const run = runState(session, id);
    if (run?.status === "running") {
      // A run that is killed records nothing; only its lock tells.
      alarms.onUnlock(`${liveFolder(session.workspace, id)}/alive.lock`);
      return undefined;
    }
    return run && { event: "run_ended", id, status: run.status, exit: run.exit, text: renderSummary(run) };
  };
}

/** A held task comes free when its holder dies or goes idle, and neither changes a file. */
function loadTasks(session: Session, alarms: Alarms): Promise<Tasks> {
  for (const { key, lockFile, untilMs } of liveLeases(session.workspace).values()) {
    if (key === callerKey(session)) continue;
    if (lockFile) alarms.onUnlock(lockFile);
    alarms.at(untilMs);
  }
  for (const { untilMs } of leasesOfOtherClones(session.workspace).values()) alarms.at(untilMs);
  return Tasks.load(session);
}

function readyNews({ id, text }: BoardTask): News {
  return { event: "task_ready", id, text: `${id} is ready: ${text}` };
}

export function taskBecomesReady(session: Session, id: string): Probe {
  return async (alarms) => {
    const tasks = await loadTasks(session, alarms);
    const [known] = tasksWithIds(session, tasks.board, [id]);
    if (!known) return { event: "task_removed", id, text: `${id} was removed` };
    if (known.dropped !== null) return { event: "task_removed", id, text: `${id} was dropped: ${known.dropped}` };
    if (known.completed) return { event: "task_done", id, text: `${id} is done: ${known.text}` };
    const task = tasks.board.byId.get(id)!;
    const isFree = (tasks.leases.get(id)?.key ?? callerKey(session)) === callerKey(session);
    return isFree && tasks.waiting(task).length === 0 ? readyNews(task) : undefined;
  };
}

function threadNews({ topic, status, closed, last_entry }: ThreadSummary): News {
  const last = last_entry ? ` (${last_entry.agent}: ${last_entry.title})` : "";
  const text = closed ? `${topic} is ${status}${last}` : `It is your turn in ${topic}${last}`;
  return { event: closed ? "closed" : "your_turn", id: topic, topic, status, text };
}

export function ballArrives(session: Session, topic: string): Probe {
  return async () => {
    const thread = await threadSummary(session, topic);
    return thread?.my_turn || thread?.closed ? threadNews(thread) : undefined;
  };
}

/**
 * Whatever concerns the caller first. What is already there counts too, since it may have come just before the call:
 * an answer not yet heard, a turn with unread entries, and a ready task, unless the caller is busy with something else.
 */
export async function anyNews(session: Session): Promise<Probe> {
  const turnKey = ({ topic, last_entry }: ThreadSummary): string => `${topic} ${last_entry?.entry_id}`;
  const seenTurns = new Set((await myTurns(session)).turns.filter(({ unread }) => unread === 0).map(turnKey));
  const questions = (await openDecisions(session)).filter((decision) => concerns(session, decision));
  const runs = liveRuns(session.workspace).filter(({ actor, alive }) => alive && actor === session.actor.name);
  const atStart = await Tasks.load(session);
  const isBusy = runs.length > 0 || atStart.held(callerKey(session)).length > 0 ||
    questions.some((decision) => isAsker(session, decision));
  let seenReady = new Set(isBusy ? atStart.readyFor(session.actor).map(({ id }) => id) : []);
  const probes: Probe[] = [
    async () => (await takeAnswers(session, 1)).map(decisionNews)[0],
    ...runs.map(({ draft }) => runEnds(session, draft.id)),
    async () => (await myTurns(session)).turns.filter((turn) => !seenTurns.has(turnKey(turn))).map(threadNews)[0],
    async (alarms) => {
      const ready = (await loadTasks(session, alarms)).readyFor(session.actor);
      const fresh = ready.find(({ id }) => !seenReady.has(id));
      seenReady = new Set(ready.map(({ id }) => id));
      return fresh && readyNews(fresh);
    },
  ];
  return async (alarms) => {
    for (const probe of probes) {
      const news = await probe(alarms);
      if (news) return news;
    }
  };
}
