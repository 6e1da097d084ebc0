import { signal } from "@preact/signals";
import type { Task } from "./task.ts";

let dragged: Task | undefined;
/** The place that a dragged task is over. */
export const dropPlace = signal<string | undefined>(undefined);

function endDrag(): void {
  dragged = undefined;
  dropPlace.value = undefined;
}

/** The attributes of an element by which a task is dragged. */
export function dragSource(task: Task): object {
  return {
    draggable: true,
    onDragStart(event: DragEvent): void {
      dragged = task;
      event.dataTransfer?.setData("text/plain", task.id);
    },
    onDragEnd: endDrag,
  };
}

/** The attributes of a place to drop on. `actionFor` says what dropping a task does; undefined for nothing. */
export function dropTarget(place: string, actionFor: (task: Task) => (() => unknown) | undefined): object {
  return {
    onDragOver(event: DragEvent): void {
      const accepts = dragged !== undefined && actionFor(dragged) !== undefined;
      dropPlace.value = accepts ? place : undefined;
      if (accepts) event.preventDefault();
    },
    onDrop(event: DragEvent): void {
      event.preventDefault();
      if (dragged) actionFor(dragged)?.();
      endDrag();
    },
  };
}
