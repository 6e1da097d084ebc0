import type { Feature } from "../core/feature.ts";
import { boardBrief } from "./brief.ts";
import { deliveries } from "./deliveries.ts";
import { BoardFiles } from "./files.ts";
import { boardHealth } from "./health.ts";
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
import { leaseLog } from "./projections.ts";
import { adrKind, boardKind } from "./records.ts";
import { BOARD_FILES } from "./starter.ts";

const CONTENTS = {
  state: "The milestone, tasks, blockers and handover",
  decisions: "The ADRs",
  system: "The project's facts and rules",
};

export const board = {
  operations: [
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
  ],
  kinds: [boardKind, adrKind, leaseLog, deliveries],
  brief: boardBrief,
  health: boardHealth,
  resources: ({ workspace }) =>
    BOARD_FILES.map((file) => ({
      uri: `cockpit://${file}`,
      name: `get_${file}_resource`,
      description: CONTENTS[file],
      read: () => new BoardFiles(workspace).text(file) ?? "",
    })),
} as const satisfies Feature;
