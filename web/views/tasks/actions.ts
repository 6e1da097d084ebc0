import { signal } from "@preact/signals";
import { attempt } from "../../data/change.ts";
import { unlessJustChanged } from "../../ui/click_guard.ts";
import { openDialog } from "../../ui/dialog.ts";
import type { Bindings } from "../../ui/keys.ts";
import { showToast } from "../../ui/toasts.ts";
import { type BriefTask, isClosed, isOnBoard, type Task } from "./task.ts";
import { EditTaskDialog } from "./task_dialogs.ts";
import { taskWords } from "./words.ts";

/** Ticks that are on their way to the server. They show at once, and fall back if it refuses. */
const ticking = signal<ReadonlyMap<string, Task["state"]>>(new Map());

export function shownState(task: BriefTask): Task["state"] {
  return ticking.value.get(task.id) ?? task.state;
}

export async function toggle(task: BriefTask): Promise<void> {
  if (ticking.value.has(task.id)) return;
  ticking.value = new Map(ticking.value).set(task.id, isClosed(task) ? "ready" : "done");
  await attempt(isClosed(task) ? "task reopen" : "task done", { task_id: task.id });
  ticking.value = new Map([...ticking.value].filter(([id]) => id !== task.id));
}

export async function remove({ id: task_id, text }: BriefTask): Promise<void> {
  const result = await attempt("task rm", { task_id });
  if (!result) return;
  showToast({ text: taskWords.deleted(text, result.removed - 1), undo: () => attempt("task restore", { task_id }) });
}

export async function restore({ id }: BriefTask): Promise<void> {
  const result = await attempt("task restore", { task_id: id });
  if (result) showToast({ text: taskWords.restored(result.text) });
}

export async function take({ id }: BriefTask): Promise<void> {
  const result = await attempt("task take", { task_id: id });
  if (!result?.task_id) return;
  const { warning, overlaps = [] } = result;
  for (const text of overlaps) showToast({ text, tone: "warn" });
  if (warning) showToast({ text: taskWords.hereOnly, hint: warning, tone: "warn" });
}

export function release({ id }: BriefTask): Promise<unknown> {
  return attempt("task release", { task_id: id, force: true });
}

type Placed = Pick<Task, "id" | "previous" | "next">;

/** Swaps a task with its neighbour under the same parent. Undefined at either end. */
export function mover({ id, previous, next }: Placed, step: 1 | -1): (() => Promise<unknown>) | undefined {
  const [first, second] = step < 0 ? [id, previous] : [next, id];
  if (first === null || second === null) return undefined;
  return () => attempt("task edit", { task_id: first, before: second });
}

/** Bind these to an element that shows the task and has the focus, never to the whole page. */
export function taskKeys(task: BriefTask, onDelete: () => unknown = () => remove(task)): Bindings {
  if (!isOnBoard(task)) return {};
  return {
    "x": unlessJustChanged(() => toggle(task)),
    "e": () => openDialog(EditTaskDialog, { id: task.id }),
    "delete": unlessJustChanged(onDelete),
    "mod+backspace": unlessJustChanged(onDelete),
  };
}

export function moveKeys(task: Placed & BriefTask): Bindings {
  if (!isOnBoard(task)) return {};
  return { "alt+arrowup": () => mover(task, -1)?.(), "alt+arrowdown": () => mover(task, 1)?.() };
}
