// Lists of tasks of which only the rows near those in view are fetched, so a change costs little on a large board.

import { useMemo, useRef, useState } from "preact/hooks";
import type { Input } from "../../data/api.ts";
import { type Answer, useSteadyQuery } from "../../data/query.ts";
import type { View } from "../../ui/html.ts";
import { virtualList } from "../../ui/virtual_list.ts";
import type { Task, TaskWindow } from "./task.ts";

export type ListName = keyof TaskWindow["counts"];

/** A window moves by this part of its length, and starts at least that far above the first row that is drawn. */
const STEP = 1 / 5;

interface WindowSpec {
  filters: Pick<Input<"task window">, "place" | "labels" | "assignee" | "words" | "at">;
  lists: readonly ListName[];
  rows: number;
  /** The task to bring into view. */
  openId?: string;
}

export interface TaskLists extends Answer<TaskWindow> {
  /** One of the lists, drawn with `row`. */
  draw(list: ListName, spec: { label: string; row(task: Task): View; rowPx?: number }): View;
}

export function useTaskLists({ filters, lists, rows, openId }: WindowSpec): TaskLists {
  const [offsets, setOffsets] = useState<Partial<Record<ListName, number>>>({});
  // Once the open task has been found, the windows follow the scrolling again.
  const found = useMemo((): { id?: string } => ({}), [lists.join(), openId]);
  const last = useRef<TaskWindow>(undefined);
  function lookFor(data: TaskWindow | undefined): void {
    const drawn = data?.windows.filter(({ list }) => lists.includes(list)).flatMap(({ tasks }) => tasks);
    if (drawn?.some(({ id }) => id === openId)) found.id = openId;
  }
  lookFor(last.current);
  const { data, error } = useSteadyQuery("task window", {
    ...filters,
    lists: [...lists],
    offsets: lists.map((list) => offsets[list] ?? 0),
    rows,
    around: found.id ? undefined : openId,
  });
  last.current = data;
  lookFor(data);

  const draw: TaskLists["draw"] = (list, { row, ...spec }) => {
    const { offset = 0, tasks = [] } = data?.windows.find((window) => window.list === list) ?? {};
    function onFirstRow(index: number): void {
      const stepRows = Math.round(rows * STEP);
      const wanted = Math.max(0, Math.floor(index / stepRows) - 1) * stepRows;
      setOffsets((old) => (old[list] ?? 0) === wanted ? old : { ...old, [list]: wanted });
    }
    // A row that has not been fetched is its index, and is drawn empty.
    const items = Array.from({ length: data?.counts[list] ?? 0 }, (_, index) => tasks[index - offset] ?? index);
    return virtualList<Task | number>({
      ...spec,
      items,
      keyOf: (item) => typeof item === "number" ? `row ${item}` : item.id,
      row: (item) => typeof item === "number" ? null : row(item),
      reveal: found.id,
      onFirstRow,
    });
  };
  return { data, error, draw };
}
