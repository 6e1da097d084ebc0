import * as field from "../../core/fields.ts";
import { parseInput } from "../../core/input.ts";
import { defineOperation } from "../../core/operation.ts";
import { checkSiblingFiles } from "../board.ts";
import { BoardFiles } from "../files.ts";
import { lookUpWhole } from "../tasks/find.ts";
import { dropTask } from "./drop_task.ts";
import { editTask } from "./edit_task.ts";
import { refuseIfFieldsChanged, SEEN } from "./expected.ts";
import { noteTask } from "./note_task.ts";
import { releaseTask } from "./take_task.ts";
import { CRITERIA, tickCriteria } from "./tick_criteria.ts";

const { was: _was, seen: _seen, add_labels: _add, remove_labels: _remove, ...EDITS } = editTask.input;

function parseSeen(json: string): Record<string, unknown> {
  return parseInput({ seen: SEEN }, { seen: field.fromWord("object", json) }).seen as Record<string, unknown>;
}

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
  async run({ add_note, tick, drop_reason, release, seen: seenJson, ...given }, session) {
    const seen = seenJson ? parseSeen(seenJson) : undefined;
    const { task_id } = given;
    const hasEdits = Object.keys(given).length > 1 || !(add_note || tick || drop_reason || release);
    // `seen` describes the task before this call, so only the first step checks it. An edit or a tick does that itself.
    if (seen && !hasEdits && !tick) {
      await checkSiblingFiles(session);
      refuseIfFieldsChanged(await lookUpWhole(session, new BoardFiles(session.workspace), task_id), seen);
    }
    // Each is a write of its own. The note comes after those that may be refused, so that a retry does not repeat it.
    return {
      ...hasEdits && await editTask.run({ ...given, seen }, session),
      ...tick && await tickCriteria.run({ task_id, criteria: tick, seen: hasEdits ? undefined : seen }, session),
      ...drop_reason && await dropTask.run({ task_id, reason: drop_reason }, session),
      ...release && await releaseTask.run({ task_id }, session),
      ...add_note && await noteTask.run({ task_id, text: add_note }, session),
    };
  },
  render: ({ task_id }) => `Changed ${task_id}`,
});
