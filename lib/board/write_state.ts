import { applySplices, type Splice } from "../markdown/splice.ts";
import { type BoardState, type BoardTask, inListOrder } from "./board_state.ts";
import { addBlocker, readBlockers, removeBlocker } from "./format/blockers.ts";
import { addNotes, changeCriteria, changeNotes } from "./format/body_edits.ts";
import { changeHandover } from "./format/handover.ts";
import { changeMilestone, readMilestone } from "./format/milestone.ts";
import { parseState, type StateFile } from "./format/state_file.ts";
import { blockOf, changeTask, insertBlock, insertTasks, removeTask } from "./format/task_edits.ts";
import { haveSameFields } from "./format/task_line.ts";
import { type FileTask, notesOf } from "./format/task_list.ts";

/** The text of state.md, changed only where it differs from `wanted`. */
export function writeBoardState(start: StateFile, wanted: BoardState): string {
  let file = start;
  const inFile = (id: string | null): FileTask | undefined => id === null ? undefined : file.byId.get(id);

  function edit(...splices: Splice[]): void {
    if (splices.length > 0) file = parseState(applySplices(file.text, splices), file.path, file);
  }

  function move(task: FileTask, parent: string | null, before: string | null): void {
    const block = blockOf(file, task);
    edit(removeTask(file, task));
    edit(insertBlock(file, block, { parent: inFile(parent), before: inFile(before) }));
  }

  function writeTask(task: BoardTask): void {
    const { id, parent, notes } = task;
    const found = inFile(id);
    if (!found) return edit(insertTasks(file, [task], { parent: inFile(parent) }));
    if (!haveSameFields(found, task)) edit(changeTask(file, found, task));
    if (notesOf(file, inFile(id)!) !== notes) edit(...changeNotes(file, inFile(id)!, notes));
    edit(...changeCriteria(file, inFile(id)!, task.criteria));
    edit(...addNotes(file, inFile(id)!, task.added_notes));
    if ((found.above?.id ?? null) !== parent) move(inFile(id)!, parent, null);
  }

  const tasks = inListOrder(wanted);
  for (const task of tasks) writeTask(task);
  for (const { id } of start.tasks) if (!wanted.byId.has(id) && inFile(id)) edit(removeTask(file, inFile(id)!));
  // From the last sibling back, each task that is out of order moves in front of the one that should follow it.
  for (const [parent, children] of Map.groupBy(tasks, ({ parent }) => parent)) {
    for (let at = children.length - 2; at >= 0; at--) {
      const task = inFile(children[at]!.id);
      const next = inFile(children[at + 1]!.id);
      if (task && next && task.index > next.index) move(task, parent, next.id);
    }
  }

  for (const text of readBlockers(file)) if (!wanted.blockers.includes(text)) edit(removeBlocker(file, text));
  for (const text of wanted.blockers) if (!readBlockers(file).includes(text)) edit(addBlocker(file, text));
  const { title, active_agent } = readMilestone(file);
  if (title !== wanted.milestone.title || active_agent !== wanted.milestone.active_agent) {
    edit(...changeMilestone(file, wanted.milestone));
  }
  if (wanted.handover && wanted.handoverTime) edit(changeHandover(file, wanted.handover, wanted.handoverTime));
  return file.text;
}
