import { LINE_CHARS_MAX } from "../../../base/limits.ts";
import { clip, oneLine } from "../../../base/text.ts";
import type { BoardFiles } from "../../../board/files.ts";
import { changeNotes } from "../../../board/format/body_edits.ts";
import { changeTask, insertTasks } from "../../../board/format/task_edits.ts";
import { taskOfRecord } from "../../../board/task.ts";
import type { NewEvent } from "../../../store/ledger/event.ts";
import type { EntryOf } from "./events.ts";

type Card = EntryOf<"task_upserted">["task"];

function notesOf({ summary, why, next }: Card): string {
  return [summary, why && `Why: ${why}`, next && `Next: ${next}`].filter(Boolean).join("\n");
}

/** Puts a task card on the board, or brings its task up to date. Gives the ledger events that say so. */
export function placeCard(files: BoardFiles, id: string, card: Card, isNew: boolean): NewEvent[] {
  const existing = files.state().byId.get(id);
  // Someone has removed the task since the last import.
  if (!existing && !isNew) return [];
  const text = clip(oneLine(card.title), LINE_CHARS_MAX) || card.id;
  const task = { id, text, completed: card.state === "done", parent: null, after: [], priority: null };
  const notes = notesOf(card);
  const changes: NewEvent[] = [];
  if (existing) {
    files.edit("state", changeTask(files.state(), existing, { text, completed: task.completed }));
    files.edit("state", ...changeNotes(files.state(), files.state().byId.get(id)!, notes));
    changes.push(["task.edited", { ...task, notes }]);
  } else {
    files.edit("state", insertTasks(files.state(), [taskOfRecord({ ...task, notes })], {}));
    changes.push(["task.added", { ...task, notes }]);
  }
  if (task.completed && !existing?.completed) changes.push(["task.done", { id, text, rests_on: [] }]);
  return changes;
}
