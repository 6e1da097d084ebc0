import type { Shown } from "../core/lookup.ts";
import type { Session } from "../core/session.ts";
import { archivedTasks, findArchived } from "./archive/archived.ts";
import type { Board } from "./board.ts";
import { outcomeLines } from "./finishing.ts";
import { finishToShow } from "./hand_ticks.ts";
import { earlierWork, earlierWorkLines } from "./tasks/earlier_work.ts";
import { matchOnBoard } from "./tasks/find.ts";
import { markRead } from "./tasks/last_read.ts";
import { reachJudge, reachLines } from "./tasks/reach.ts";
import { offBoard, Tasks } from "./tasks/views.ts";
import { bodyText, taskLine } from "./tasks/wording.ts";

/** The task that `typed` names, on the board or in the archive. */
export async function showTask(typed: string, { byId }: Board, session: Session): Promise<Shown | undefined> {
  const onBoard = matchOnBoard(session, byId, typed);
  const archived = onBoard ? undefined : findArchived(session, typed);
  const found = onBoard ?? (archived && offBoard(archived));
  if (!found) return undefined;
  const tasks = await Tasks.load(session);
  // Loading has just read the siblings' files again.
  const task = tasks.board.byId.get(found.id) ?? found;
  // Other operations come here only to look an id up.
  if (session.call.operation === "show" && !archived) markRead(session, task);
  const nearby = archived ? [...archivedTasks(session, archived.block.ids).values()].map(offBoard) : tasks.board.tasks;
  const [view, ...children] = await tasks.views([task, ...nearby.filter(({ parent }) => parent === task.id)], session);
  const outcome = task.completed ? finishToShow(session, task).outcome : {};
  const work = task.completed ? {} : await earlierWork(session, task.id);
  const reach = (await reachJudge(session, tasks))(task.id);
  const { notes, unmerged_notes, added_notes } = task;
  const body = { notes, ...unmerged_notes && { unmerged_notes }, added_notes };
  const text = [
    taskLine(view!, false),
    ...reachLines(reach),
    task.parent && `Part of ${task.parent}`,
    task.after.length > 0 && `After ${task.after.join(", ")}`,
    task.pull_request && `Pull request: ${task.pull_request}`,
    task.old_id && `Imported as ${task.old_id}`,
    view!.rests_on.length > 0 && `Rests on ${view!.rests_on.join(", ")}`,
    ...outcomeLines(outcome),
    ...bodyText({ ...body, criteria: view!.criteria }),
    ...earlierWorkLines(work),
    ...children.map((child) => `  ${taskLine(child, false)}`),
  ].filter(Boolean).join("\n");
  return { kind: "task", id: task.id, text, record: { ...view, ...reach, ...outcome, ...body, earlier_work: work } };
}
