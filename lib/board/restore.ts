import type { Session } from "../core/session.ts";
import type { Transaction } from "../core/transaction.ts";
import { compareEvents, type LedgerEvent } from "../store/ledger/event.ts";
import type { BoardEvent, TaskRecord } from "./events.ts";
import { BoardFiles } from "./files.ts";
import { addBlocker, readBlockers, removeBlocker } from "./format/blockers.ts";
import { appendAdr, labelFor, nextNumber } from "./format/decisions_file.ts";
import { changeHandover } from "./format/handover.ts";
import { changeMilestone } from "./format/milestone.ts";
import { addTask, changeNotes, changeTask, removeTask } from "./format/task_edits.ts";
import { LAST_HANDOVER } from "./projections.ts";
import { startBoard } from "./starter.ts";

/** Makes the Markdown say again what lost events said. Whatever it still says is left as it is. */
export function restoreBoard(events: readonly LedgerEvent[], transaction: Transaction, session: Session): void {
  startBoard(transaction, session.workspace);
  const files = new BoardFiles(session.workspace, transaction);
  const task = (id: string | null) => files.state().byId.get(id ?? "");
  function add(record: TaskRecord, notes = ""): void {
    if (!task(record.id)) files.edit("state", addTask(files.state(), record, notes, { parent: task(record.parent) }));
  }
  for (const event of events as BoardEvent[]) {
    const { type, data } = event;
    if (type === "task.added") add(data, data.notes);
    else if (type === "task.restored") { for (const record of data.tasks) add(record); }
    else if (type === "task.edited") {
      add(data);
      files.edit(
        "state",
        changeTask(files.state(), task(data.id)!, { text: data.text, after: data.after, priority: data.priority }),
      );
      if (data.notes !== undefined) files.edit("state", changeNotes(files.state(), task(data.id)!, data.notes));
    } else if (type === "task.done" || type === "task.reopened") {
      add({ id: data.id, text: data.text, completed: false, parent: null, after: [], priority: null });
      files.edit("state", changeTask(files.state(), task(data.id)!, { completed: type === "task.done" }));
    } else if (type === "task.removed" && task(data.id)) files.edit("state", removeTask(files.state(), task(data.id)!));
    else if (type === "milestone.set") files.edit("state", ...changeMilestone(files.state(), data));
    else if (type === "blocker.added" && !readBlockers(files.state()).includes(data.text)) {
      files.edit("state", addBlocker(files.state(), data.text));
    } else if (type === "blocker.removed" && readBlockers(files.state()).includes(data.text)) {
      files.edit("state", removeBlocker(files.state(), data.text));
    } else if (type === "handover.left") {
      const { last } = session.fold(LAST_HANDOVER);
      if (!last || compareEvents(event, last) > 0) files.edit("state", changeHandover(files.state(), data, event.time));
    } else if (type === "adr.added") {
      const { adrs } = files.decisions();
      if (adrs.some(({ id }) => id === data.id)) continue;
      const clashes = adrs.some(({ label }) => label === data.label);
      const label = clashes ? labelFor(nextNumber(adrs)) : data.label;
      files.edit(
        "decisions",
        appendAdr(files.decisions(), { ...data, label }, adrs.find(({ id }) => id === data.supersedes)),
      );
    }
  }
}
