import { CockpitError } from "../../base/errors.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import type { Transaction } from "../../core/transaction.ts";
import { loadBoard } from "../board.ts";
import { type BoardFiles, dropBlocker, writeBoard } from "../files.ts";
import { addBlocker, isPlaceholder, readBlockers } from "../format/blockers.ts";
import { readMilestone } from "../format/milestone.ts";
import { archiveFinished } from "./archive_tasks.ts";
import { milestone, setMilestone } from "./milestone.ts";

function raise(files: BoardFiles, transaction: Transaction, text: string): void {
  if (isPlaceholder(text)) {
    throw new CockpitError("refused", `"${text}" would read as no blocker`, "Say what is in the way");
  }
  if (readBlockers(files.state()).includes(text)) return;
  files.edit("state", addBlocker(files.state(), text));
  transaction.record("blocker.added", { text });
}

/** By its whole text, its number in the list, or a part that only it has. */
function findBlocker(blockers: string[], typed: string): string {
  const exact = blockers.includes(typed) ? typed : blockers[Number(typed) - 1];
  if (exact) return exact;
  const partial = blockers.filter((blocker) => blocker.toLowerCase().includes(typed.toLowerCase()));
  if (partial.length === 1) return partial[0]!;
  if (partial.length === 0) {
    throw new CockpitError("not_found", `No blocker matches "${typed}"`, "See `cockpit blocker`");
  }
  throw new CockpitError("refused", `Several blockers match "${typed}"`, "Give its number or its whole text");
}

/** With `wholeText`, `typed` must be the blocker's exact text. */
async function clear(
  session: Session,
  files: BoardFiles,
  transaction: Transaction,
  typed: string,
  wholeText = false,
): Promise<void> {
  const { blockers } = await loadBoard(session, files);
  if (wholeText && !blockers.includes(typed)) {
    throw new CockpitError("not_found", `There is no blocker "${typed}"`, "Someone has cleared or reworded it");
  }
  const text = findBlocker(blockers, typed);
  if (readBlockers(files.state()).includes(text)) dropBlocker(files, transaction, text);
  else transaction.record("blocker.removed", { text, elsewhere: true });
}

function render({ blockers }: { blockers: string[] }): string {
  return blockers.map((text, index) => `${index + 1}. ${text}`).join("\n") || "No blockers.";
}

export const blocker = defineOperation({
  name: "blocker",
  summary: "List the blockers, or add one; it holds back each task whose id it names",
  effect: "write",
  input: { text: field.optional(field.line("What is in the way")) },
  cli: { positional: ["text"], example: 'cockpit blocker "task-7k2m9xq4 needs the API key"' },
  async run({ text }, session) {
    if (text) await writeBoard(session, (files, transaction) => raise(files, transaction, text));
    return { blockers: (await loadBoard(session)).blockers };
  },
  render,
});

export const addBlockerByName = defineOperation({
  ...blocker,
  name: "blocker add",
  summary: "Add a blocker",
  input: { text: field.line("What is in the way") },
  cli: { positional: ["text"], example: 'cockpit blocker add "Waiting for the API key"' },
});

export const listBlockers = defineOperation({
  name: "blocker list",
  summary: "List the blockers",
  effect: "read",
  input: {},
  cli: { example: "cockpit blocker list" },
  run: (_input, session) => blocker.run({}, session),
  render,
});

export const clearBlocker = defineOperation({
  name: "blocker rm",
  summary: "Remove a blocker",
  effect: "write",
  input: {
    text: field.line("Its number, or enough of its text"),
    exact: field.flag("Only the blocker with exactly this text"),
  },
  cli: { positional: ["text"], example: "cockpit blocker rm 1" },
  async run({ text, exact }, session) {
    await writeBoard(session, (files, transaction) => clear(session, files, transaction, text, exact));
    return blocker.run({}, session);
  },
  render,
});

export const updateBoard = defineOperation({
  name: "board update",
  summary: "Set the milestone or blockers; archive finished tasks",
  effect: "write",
  input: {
    milestone: milestone.input.title,
    owner: milestone.input.owner,
    add_blockers: field.optional(field.list(field.line("Holds back any task id in it"))),
    remove_blockers: field.optional(field.list(field.line("Its text"))),
    archive: field.flag("Move the finished tasks out of state.md"),
  },
  mcp: { tool: "cockpit_update_board", set: "board", json: true, explain: ["add_blockers"] },
  run: ({ milestone, owner, add_blockers = [], remove_blockers = [], archive }, session) =>
    writeBoard(session, async (files, transaction) => {
      if (milestone !== undefined || owner !== undefined) setMilestone(files, transaction, milestone, owner);
      for (const text of remove_blockers) await clear(session, files, transaction, text);
      for (const text of add_blockers) raise(files, transaction, text);
      const archived = archive && await archiveFinished(session, files, transaction);
      return { milestone: readMilestone(files.state()), blockers: readBlockers(files.state()), ...archived };
    }),
  render,
});
