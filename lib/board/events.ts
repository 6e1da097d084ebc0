import type { Transaction } from "../core/transaction.ts";
import type { LedgerEvent } from "../store/ledger/event.ts";
import type { Adr } from "./format/decisions_file.ts";
import type { Handover } from "./format/handover.ts";
import type { Milestone } from "./format/milestone.ts";
import type { TaskFields } from "./format/task_line.ts";
import type { FileTask } from "./format/task_list.ts";

export interface TaskRecord extends TaskFields {
  parent: string | null;
}

type Named = Pick<TaskRecord, "id" | "text">;

/** The data of each board event. The Markdown is the truth; these are its history, and what siblings see of it. */
export interface BoardEvents {
  "task.added": TaskRecord & { notes?: string };
  "task.edited": TaskRecord & { notes?: string; before?: string };
  "task.done": Named & { rests_on: string[] };
  "task.reopened": Named;
  /** With what is needed to put it back: its lines, and the sibling that it stood before. */
  "task.removed": Named & { ids: string[]; lines: string[]; parent: string | null; before: string | null };
  "task.restored": Named & { tasks: TaskRecord[] };
  "task.taken": Named;
  "task.released": Named;
  "milestone.set": Milestone;
  "blocker.added": { text: string };
  "blocker.removed": { text: string };
  /** `replaced` keeps a note that no event holds, such as one typed by hand. */
  "handover.left": Handover & { replaced?: Handover };
  "adr.added": Adr;
}

export type BoardEvent = {
  [Type in keyof BoardEvents]: LedgerEvent<BoardEvents[Type]> & { type: Type; branch?: string };
}[keyof BoardEvents];

export const BOARD_EVENT_TYPES = ["task.", "milestone.", "blocker.", "handover.", "adr."];

export function record<Type extends keyof BoardEvents>(
  transaction: Transaction,
  type: Type,
  data: BoardEvents[Type],
): LedgerEvent {
  return transaction.record(type, data);
}

export function recordOf({ id, text, completed, after, priority, above }: FileTask): TaskRecord {
  return { id, text, completed, parent: above?.id ?? null, after, priority };
}

/** One line for the log. */
export function describeBoardEvent(event: LedgerEvent): string | undefined {
  const { type, data } = event as BoardEvent;
  if (type === "milestone.set") return data.title;
  if (type === "handover.left") return data.body;
  if (type === "adr.added") return `${data.label} ${data.title}`;
  if (type === "blocker.added" || type === "blocker.removed") return data.text;
  return type.startsWith("task.") ? `${data.id} ${data.text}` : undefined;
}
