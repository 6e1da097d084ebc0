// A task that was typed by hand has an id made from its text, so correcting the text by hand gives it another id.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { renameDraft } from "../../data/drafts.ts";
import { type Answer, useQuery, useSteadyQuery } from "../../data/query.ts";
import type { TaskDetails } from "./task.ts";

/** The names of the drafts that belong to a task. */
export const TASK_DRAFTS = {
  edit: (id: string): string => id,
  criteria: (id: string): string => `criteria ${id}`,
  note: (id: string): string => `note ${id}`,
};

/** The details of a task, and its new id once it has lost the one that was asked for. */
export function useTaskDetails(id: string): Answer<TaskDetails> & { newId?: string } {
  const answer = useSteadyQuery("task details", { task_id: id });
  const lost = answer.error?.code === "not_found" && answer.data?.id === id ? answer.data : undefined;
  const successor = useQuery("task details", lost && { task_id: id, slot: lost.slot });
  const isLooking = lost && !successor.error;
  return {
    data: answer.data,
    error: isLooking ? undefined : answer.error,
    newId: isLooking ? successor.data?.id : undefined,
  };
}

/** For a dialog, whose draft keeps its name while it is open, and is then handed on to the task's new id. */
export function useFollowedTask(firstId: string, draftOf: (id: string) => string): Answer<TaskDetails> {
  const [id, setId] = useState(firstId);
  const { data, error, newId } = useTaskDetails(id);
  const lastId = useRef(id);
  lastId.current = id;
  useLayoutEffect(() => {
    if (newId) setId(newId);
  }, [newId]);
  useLayoutEffect(() => () => renameDraft(draftOf(firstId), draftOf(lastId.current)), []);
  // Until the details under the new id have come, the old ones are shown. A save must already use the new id.
  return { data: data && { ...data, id: newId ?? id }, error };
}
