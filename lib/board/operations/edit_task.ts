import type * as z from "zod/mini";
import { CockpitError } from "../../base/errors.ts";
import { NAME_CHARS_MAX, REPLACED_NOTES_BYTES_MAX } from "../../base/limits.ts";
import { clip } from "../../base/text.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import type { Transaction } from "../../core/transaction.ts";
import { checkSiblingFiles, loadBoard } from "../board.ts";
import type { TaskUpdate } from "../events.ts";
import { type BoardFiles, writeBoard } from "../files.ts";
import { changeNotes } from "../format/body_edits.ts";
import { splitLabels } from "../format/task_comments.ts";
import { blockOf, changeTask, insertBlock, removeTask } from "../format/task_edits.ts";
import { notesOf, subtreeOf } from "../format/task_list.ts";
import { criteriaTexts, recordOf, type Task, taskInFile } from "../task.ts";
import { pinTasks } from "../tasks/add_tasks.ts";
import { isSameLabel } from "../tasks/audience.ts";
import { inOwnFile, lookUp, lookUpWhole, prerequisiteIds } from "../tasks/find.ts";
import { fingerprintOf, GUARDED, type GuardedField, lastRead, markRead } from "../tasks/last_read.ts";
import { refuseCycle } from "../tasks/order.ts";
import { keepUnreadNotes } from "../tasks/replaced_notes.ts";
import { updateTaskFields } from "../tasks/update.ts";
import { TASK_FIELDS } from "./add_task.ts";
import { refuseIfChanged, refuseIfChangedSinceRead, refuseIfFieldsChanged, SEEN, WAS } from "./expected.ts";

const CLEARABLE = ["after", "parent", "priority", "labels", "assignee", "criteria", "pr"] as const;

const EDITS = {
  text: field.optional(field.line("Its new text")),
  ...TASK_FIELDS,
  add_labels: field.optional(field.list(field.line("Add this label to those that it has", NAME_CHARS_MAX))),
  remove_labels: field.optional(field.list(field.line("Remove this label", NAME_CHARS_MAX))),
  pr: field.optional(field.line("Its pull request; it is then in review")),
  before: field.optional(field.id("Move it just before this task")),
  clear: field.optional(field.list(field.choice("Remove this", CLEARABLE))),
};

type Edits = z.output<z.ZodMiniObject<typeof EDITS>>;

export const editTask = defineOperation({
  name: "task edit",
  summary: "Change a task's fields or its place. Criteria are added to those that it has; other lists are replaced",
  effect: "write",
  input: { task_id: field.id("The task"), ...EDITS, was: WAS, seen: SEEN },
  cli: {
    positional: ["task_id", "text"],
    flags: { text: "text", label: "labels", "add-label": "add_labels", "remove-label": "remove_labels" },
    example: "cockpit task edit task-7k2m --priority 1 --assignee codex --clear after",
  },
  async run({ task_id, was, seen, ...edits }, session) {
    await checkSiblingFiles(session);
    return writeBoard(session, async (files, transaction) => {
      const task = await lookUpWhole(session, files, task_id);
      const update = updateOf(task, edits);
      const isRewritten = rewrites(edits);
      if (!update && !isRewritten) {
        throw new CockpitError("usage", "There is nothing to change", `Give one of: ${Object.keys(EDITS).join(", ")}`);
      }
      refuseIfChanged("task", was, task.text);
      refuseIfFieldsChanged(task, seen);
      await inOwnFile(session, files, transaction, task.id);
      if (isRewritten) await rewrite(session, files, transaction, task.id, edits);
      if (update) updateTaskFields(files, transaction, task, update);
      const edited = taskInFile(files.state(), files.state().byId.get(task.id)!);
      const replaced = replacedFields(task, edited, edits);
      // Where the caller said what it saw, that was checked above. The other fields are checked against its last read.
      const isGuarded = (name: GuardedField): boolean => name in (seen ?? {}) || (name === "text" && was !== undefined);
      const unguarded = replaced.filter((name) => !isGuarded(name));
      refuseIfChangedSinceRead(session, task, unguarded);
      const replacesNotes = unguarded.includes("notes");
      const notes_kept_for = replacesNotes ? keepUnreadNotes(session, files, transaction, task) : undefined;
      if (lastRead(session, task.id)) transaction.afterCommit(() => markRead(session, edited, fieldsSetBy(edits)));
      return {
        task_id: task.id,
        text: edits.text ?? task.text,
        ...update?.labels && { labels: update.labels },
        ...replacesNotes && { replaced_notes: clip(task.notes, REPLACED_NOTES_BYTES_MAX), notes_kept_for },
      };
    });
  },
  render: ({ task_id, text, labels, replaced_notes, notes_kept_for }) =>
    [
      `Changed ${task_id}  ${text}`,
      ...labels ? [`Labels: ${labels.join(", ") || "none"}`] : [],
      ...replaced_notes ? ["These notes were replaced; `cockpit task note` adds one instead:", replaced_notes] : [],
      ...notes_kept_for ? [`You had not read them, so they stay on the task as a note from ${notes_kept_for}.`] : [],
    ].join("\n"),
});

/** The fields that the edits give a value to, or add to. */
function fieldsSetBy(edits: Edits): GuardedField[] {
  const { accept, add_labels, remove_labels, pr, before, clear = [] } = edits;
  const given = {
    ...edits,
    labels: edits.labels ?? add_labels ?? remove_labels,
    parent: edits.parent ?? before,
    criteria: accept,
    pull_request: pr,
  };
  const cleared = clear.map((name) => name === "pr" ? "pull_request" : name);
  return GUARDED.filter((name) => given[name] !== undefined || cleared.some((other) => other === name));
}

/** The fields whose value is gone after the edits. Adding to a list, or to the notes, replaces nothing. */
function replacedFields(before: Task, after: Task, edits: Edits): GuardedField[] {
  const onlyAdds: Partial<Record<GuardedField, boolean>> = {
    notes: after.notes.includes(before.notes),
    labels: !edits.labels && !edits.clear?.includes("labels"),
    criteria: !edits.clear?.includes("criteria"),
  };
  return fieldsSetBy(edits)
    .filter((name) => !onlyAdds[name] && fingerprintOf(before[name]) !== fingerprintOf(after[name]));
}

/** Those of the edits that other worktrees see at once; undefined if there are none. */
function updateOf(task: Task, edits: Edits): TaskUpdate | undefined {
  const { clear = [], accept, add_labels, remove_labels } = edits;
  const update: TaskUpdate = {};
  if (edits.labels || add_labels || remove_labels || clear.includes("labels")) {
    const kept = edits.labels ?? (clear.includes("labels") ? [] : task.labels);
    const removed = splitLabels(remove_labels ?? []);
    update.labels = splitLabels([...kept, ...add_labels ?? []])
      .filter((label) => !removed.some((other) => isSameLabel(label, other)));
  }
  if (accept || clear.includes("criteria")) {
    const kept = clear.includes("criteria") ? [] : criteriaTexts(task);
    update.criteria = [...new Set([...kept, ...accept ?? []])];
  }
  if (edits.assignee || clear.includes("assignee")) update.assignee = edits.assignee ?? null;
  if (edits.pr || clear.includes("pr")) update.pull_request = edits.pr ?? null;
  return Object.keys(update).length > 0 ? update : undefined;
}

/** Whether any of the edits is one that other worktrees get with the merge. */
function rewrites({ text, notes, priority, after, parent, before, clear = [] }: Edits): boolean {
  return [text, notes, priority, after, parent, before].some((value) => value !== undefined) ||
    clear.some((name) => ["after", "parent", "priority"].includes(name));
}

/** Changes the text, notes, priority, prerequisites and place. */
async function rewrite(
  session: Session,
  files: BoardFiles,
  transaction: Transaction,
  id: string,
  edits: Edits,
): Promise<void> {
  const { notes, clear = [] } = edits;
  const current = files.state().byId.get(id)!;
  const after = edits.after && await prerequisiteIds(session, files, edits.after, current.after);
  pinTasks(files, after ?? []);
  const file = files.state();
  const task = file.byId.get(id)!;
  const line = changeTask(file, task, {
    text: edits.text ?? task.text,
    after: after ?? (clear.includes("after") ? [] : task.after),
    priority: edits.priority ?? (clear.includes("priority") ? null : task.priority),
  });
  files.edit("state", line, ...notes === undefined ? [] : changeNotes(file, task, notes));
  const moves = edits.parent || edits.before || clear.includes("parent");
  const before = moves ? await move(session, files, transaction, id, edits) : undefined;
  const edited = files.state().byId.get(id)!;
  if (moves || after) {
    const ids = subtreeOf(files.state(), edited).map(({ id }) => id);
    refuseCycle(await loadBoard(session, files), ids);
  }
  const replaced = notes !== undefined && notesOf(file, task);
  const record = recordOf(taskInFile(files.state(), edited));
  transaction.record("task.edited", { ...record, notes, before, ...replaced && { replaced } });
}

/**
 * Moves a task with all that is under it: before a task, else last under a parent, else last of all. Gives the full id
 * of `to.before`, if that was given.
 */
async function move(
  session: Session,
  files: BoardFiles,
  transaction: Transaction,
  id: string,
  to: { parent?: string; before?: string },
): Promise<string | undefined> {
  const typed = to.before ?? to.parent;
  const target = typed
    ? await inOwnFile(session, files, transaction, (await lookUp(session, files, typed)).id)
    : undefined;
  let file = files.state();
  const task = file.byId.get(id)!;
  if (target && subtreeOf(file, task).includes(target)) {
    throw new CockpitError(
      "refused",
      `That would make a cycle: ${target.id} is ${id} or one of its sub-tasks`,
      "Choose a task outside it",
    );
  }
  const block = blockOf(file, task);
  // Write the target's id in. An id that comes from its text would change if the moved task has the same text.
  const pin = target && !target.line.inlineId ? [changeTask(file, target, {})] : [];
  files.edit("state", removeTask(file, task), ...pin);
  file = files.state();
  const anchor = target && file.byId.get(target.id);
  files.edit("state", insertBlock(file, block, to.before ? { before: anchor } : { parent: anchor }));
  return to.before && target?.id;
}
