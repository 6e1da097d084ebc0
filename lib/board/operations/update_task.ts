import * as field from "../../core/fields.ts";
import { parseInput } from "../../core/input.ts";
import { defineOperation } from "../../core/operation.ts";
import { dropTask } from "./drop_task.ts";
import { editTask } from "./edit_task.ts";
import { SEEN } from "./expected.ts";
import { noteTask } from "./note_task.ts";
import { releaseTask } from "./take_task.ts";
import { CRITERIA, tickCriteria } from "./tick_criteria.ts";

const { was: _was, seen: _seen, add_labels: _add, remove_labels: _remove, ...EDITS } = editTask.input;

const GUARD = { seen: SEEN };

/** Several operations as one tool, because every tool costs each agent tokens in every session. */
export const updateTask = defineOperation({
  name: "task update",
  summary: "Edit, move, drop or release a task; add a note; tick criteria",
  effect: "write",
  input: {
    ...EDITS,
    // As text, because some models' function calls take no objects.
    seen: field.optional(field.text("JSON of fields as you read them; refused if one changed")),
    add_note: field.optional(field.text("A signed note")),
    tick: field.optional(CRITERIA),
    drop_reason: field.optional(field.line("Why it will not be done")),
    release: field.flag("Let go of it"),
  },
  mcp: { tool: "cockpit_update_task", set: "board", json: true, explain: ["before", "seen"] },
  http: false,
  async run({ add_note, tick, drop_reason, release, seen, ...given }, session) {
    const guard = seen && parseInput(GUARD, { seen: field.fromWord("object", seen) });
    const edits = { ...given, ...guard };
    const { task_id } = edits;
    const hasEdits = Object.keys(given).length > 1 || !(add_note || tick || drop_reason || release);
    // Each is a write of its own. The note comes after those that may be refused, so that a retry does not repeat it.
    return {
      ...hasEdits && await editTask.run(edits, session),
      ...tick && await tickCriteria.run({ task_id, criteria: tick }, session),
      ...drop_reason && await dropTask.run({ task_id, reason: drop_reason }, session),
      ...release && await releaseTask.run({ task_id }, session),
      ...add_note && await noteTask.run({ task_id, text: add_note }, session),
    };
  },
  render: ({ task_id }) => `Changed ${task_id}`,
});
