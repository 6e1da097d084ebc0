import type { Choice } from "../../markdown/merge_tree.ts";
import { mergeLists, pick, type Three } from "../../markdown/three_way.ts";
import { NO_FIELDS, splitLabels } from "../format/task_comments.ts";
import { editedTaskLine, fieldsOfLine, type TaskFields, type TaskLine } from "../format/task_line.ts";

/** The side that changed. If both did, the lesser of their values, so that every clone merges alike. */
function pickOrLeast<T extends string | number>(values: Three<T | null>): T | null {
  const [, ours, theirs] = values;
  const picked = pick(values);
  if (picked !== undefined) return picked;
  if (ours === null || theirs === null) return ours ?? theirs;
  return ours < theirs ? ours : theirs;
}

/**
 * The line of a task that both sides changed, field by field. If each gave it another text or assignee, two lines that
 * differ in those alone, so that choosing one loses nothing else.
 */
export function combineTask(
  id: string,
  base: TaskLine | undefined,
  ours: TaskLine,
  theirs: TaskLine,
): string | Choice {
  const sides: Three<TaskFields> = [
    base ? fieldsOfLine(base, id) : { ...NO_FIELDS, id, text: "", completed: false },
    fieldsOfLine(ours, id),
    fieldsOfLine(theirs, id),
  ];
  function valuesOf<Name extends keyof TaskFields>(name: Name): Three<TaskFields[Name]> {
    return [sides[0][name], sides[1][name], sides[2][name]];
  }
  // Each is undefined if the two sides changed it differently.
  const text = pick(valuesOf("text"));
  const assignee = pick(valuesOf("assignee"));
  const completed = pick(valuesOf("completed"))!;
  // If one side finished it and the other dropped it, the work exists.
  const wasFinished = !sides[0].completed && sides.some((side) => side.completed && side.dropped === null);
  const agreed = {
    id,
    completed,
    after: mergeLists(valuesOf("after")),
    labels: splitLabels(mergeLists(valuesOf("labels"))),
    priority: pickOrLeast(valuesOf("priority")),
    pull_request: pickOrLeast(valuesOf("pull_request")),
    old_id: pickOrLeast(valuesOf("old_id")),
    dropped: completed && !wasFinished ? pickOrLeast(valuesOf("dropped")) : null,
  };
  function lineFrom(line: TaskLine): string {
    const chosen = { text: text ?? line.text, assignee: assignee === undefined ? line.assignee : assignee };
    return editedTaskLine(line, { ...agreed, ...chosen });
  }
  if (text === undefined || assignee === undefined) return [lineFrom(ours), lineFrom(theirs)];
  // The longer line is the one that may have gained a comment.
  return lineFrom(theirs.source.length > ours.source.length ? theirs : ours);
}
