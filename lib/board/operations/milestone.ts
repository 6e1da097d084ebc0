import { NAME_CHARS_MAX, TITLE_CHARS_MAX } from "../../base/limits.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Transaction } from "../../core/transaction.ts";
import { BoardFiles, writeBoard } from "../files.ts";
import { changeMilestone, type Milestone, milestoneLine, readMilestone } from "../format/milestone.ts";
import { refuseIfChanged, WAS } from "./expected.ts";
import * as field from "../../core/fields.ts";

export function setMilestone(files: BoardFiles, transaction: Transaction, title?: string, owner?: string): Milestone {
  files.edit("state", ...changeMilestone(files.state(), { title, active_agent: owner }));
  const milestone = readMilestone(files.state());
  transaction.record("milestone.set", milestone);
  return milestone;
}

export const milestone = defineOperation({
  name: "milestone",
  summary: "Show or set the milestone",
  effect: "write",
  input: {
    title: field.optional(field.line("The goal", TITLE_CHARS_MAX)),
    owner: field.optional(field.anyLine("Who is responsible", NAME_CHARS_MAX)),
    was: WAS,
  },
  cli: { positional: ["title"], example: 'cockpit milestone "Ship the importer" --owner codex' },
  run({ title, owner, was }, session) {
    if (title === undefined && owner === undefined) return readMilestone(new BoardFiles(session.workspace).state());
    return writeBoard(session, (files, transaction) => {
      refuseIfChanged("milestone", was, readMilestone(files.state()).title);
      return setMilestone(files, transaction, title, owner);
    });
  },
  render: milestoneLine,
});
