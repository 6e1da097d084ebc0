import { addTask } from "./operations/add_task.ts";
import { addAdr, listAdrs } from "./operations/adrs.ts";
import { archiveTasks } from "./operations/archive_tasks.ts";
import { addBlockerByName, blocker, clearBlocker, listBlockers, updateBoard } from "./operations/blockers.ts";
import { dropTask } from "./operations/drop_task.ts";
import { editTask } from "./operations/edit_task.ts";
import { exportBoard } from "./operations/export.ts";
import { finishTask, reopenTask } from "./operations/finish_task.ts";
import { handover } from "./operations/handover.ts";
import { listTasks } from "./operations/list_tasks.ts";
import { milestone } from "./operations/milestone.ts";
import { noteTask } from "./operations/note_task.ts";
import { prompt } from "./operations/prompt.ts";
import { removeTask, restoreTask } from "./operations/remove_task.ts";
import { boardSummary } from "./operations/summary.ts";
import { releaseTask, takeTask } from "./operations/take_task.ts";
import { taskDetails } from "./operations/task_details.ts";
import { taskWindow } from "./operations/task_window.ts";
import { tickCriteria } from "./operations/tick_criteria.ts";
import { updateTask } from "./operations/update_task.ts";

export const BOARD_OPERATIONS = [
  addTask,
  listTasks,
  taskWindow,
  taskDetails,
  takeTask,
  finishTask,
  reopenTask,
  releaseTask,
  editTask,
  noteTask,
  tickCriteria,
  dropTask,
  updateTask,
  removeTask,
  restoreTask,
  archiveTasks,
  boardSummary,
  exportBoard,
  updateBoard,
  milestone,
  blocker,
  addBlockerByName,
  listBlockers,
  clearBlocker,
  addAdr,
  listAdrs,
  handover,
  prompt,
] as const;
