import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { checkSiblingFiles } from "../board.ts";
import { writeBoard } from "../files.ts";
import { criteriaLines, judgeCriteria, withTicks } from "../tasks/criteria.ts";
import { inOwnFile, lookUpWhole } from "../tasks/find.ts";
import { writeCriteria } from "../tasks/update.ts";
import { refuseIfFieldsChanged, SEEN } from "./expected.ts";

export const CRITERIA = field.numberedItems("A met criterion's number or text");

export const tickCriteria = defineOperation({
  name: "task tick",
  summary: "Tick acceptance criteria of a task",
  effect: "write",
  input: { task_id: field.id("The task"), criteria: CRITERIA, undo: field.flag("Untick them"), seen: SEEN },
  cli: { positional: ["task_id", "criteria"], example: "cockpit task tick task-7k2m 1 3" },
  async run({ task_id, criteria: typed, undo, seen }, session) {
    await checkSiblingFiles(session);
    const task = await writeBoard(session, async (files, transaction) => {
      const found = await lookUpWhole(session, files, task_id);
      refuseIfFieldsChanged(found, seen);
      const criteria = withTicks(found, typed, !undo);
      await inOwnFile(session, files, transaction, found.id);
      writeCriteria(files, transaction, found.id, criteria);
      return { ...found, criteria };
    });
    return { task_id: task.id, text: task.text, criteria: await judgeCriteria(session, task) };
  },
  render: ({ task_id, text, criteria }) => [`${task_id}  ${text}`, ...criteriaLines(criteria)].join("\n"),
});
