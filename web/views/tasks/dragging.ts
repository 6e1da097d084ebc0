import { signal } from "@preact/signals";
import type { Task } from "./task.ts";

let dragged: Task | undefined;
/** The place that a dragged task is over. */
export const dropPlace = signal<string | undefined>(undefined);

export function dragSource(task: Task) {
  return {
    draggable: true,
    onDragStart(event: DragEvent) {
      dragged = task;
      event.dataTransfer?.setData("text/plain", task.id);
    },
    onDragEnd: () => dragged = dropPlace.value = undefined,
  };
}

/** `actionFor` says what dropping a task here would do; undefined where it would do nothing. */
export function dropTarget(place: string, actionFor: (task: Task) => (() => unknown) | undefined) {
  return {
    onDragOver(event: DragEvent) {
      dropPlace.value = dragged && actionFor(dragged) && place;
      if (dropPlace.value) event.preventDefault();
    },
    onDrop(event: DragEvent) {
      event.preventDefault();
      if (dragged) actionFor(dragged)?.();
      dragged = dropPlace.value = undefined;
    },
  };
}
