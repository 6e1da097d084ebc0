import { isoTime } from "../../base/clock.ts";
import { defineOperation } from "../../core/operation.ts";
import { endLeases } from "../../sharing/leases.ts";
import { callerKey } from "../../sharing/presence.ts";
import { type Board, loadBoard } from "../board.ts";
import { writeBoard } from "../files.ts";
import { changeHandover, readHandover } from "../format/handover.ts";
import { localTime } from "../format/language.ts";
import { LAST_HANDOVER } from "../projections.ts";
import { keepsHandoverOutOfFile, markOfNote } from "../side_handover.ts";
import { Tasks } from "../tasks/views.ts";
import { refuseIfChanged, WAS } from "./expected.ts";
import * as field from "../../core/fields.ts";

interface Result {
  author: string | null;
  timestamp: string | null;
  body: string | null;
  unmerged?: string;
  /** After a write: the tasks that the caller still held. They are free again. */
  held_tasks?: { id: string; text: string }[];
}

export function handoverHeading({ author, timestamp, unmerged }: NonNullable<Board["handover"]>): string {
  return `Handover from ${author}${timestamp ? `, ${timestamp}` : ""}${
    unmerged ? ` (unmerged, from ${unmerged})` : ""
  }:`;
}

export const handover = defineOperation({
  name: "handover",
  summary: "Show the handover note, or leave one and let go of your tasks",
  effect: "write",
  input: {
    note: field.optional(field.text("What you did, and what comes next")),
    author: field.optional(field.id("Who signs it; by default, you")),
    was: WAS,
  },
  cli: { positional: ["note"], example: 'cockpit handover "The parser is done. Next: the login page."' },
  async run({ note, author, was }, session): Promise<Result> {
    if (note === undefined) return (await loadBoard(session)).handover ?? { author: null, timestamp: null, body: null };
    const keepsFile = await keepsHandoverOutOfFile(session);
    return writeBoard(session, async (files, transaction) => {
      const tasks = await Tasks.load(session, files);
      refuseIfChanged("handover note", was, tasks.board.handover?.body ?? "");
      const old = readHandover(files.state());
      const left = { author: author ?? session.actor.name, timestamp: localTime(session.nowMs()), body: note };
      const held_tasks = tasks.held(callerKey(session)).map(({ id, text }) => ({ id, text }));
      if (keepsFile) transaction.record("handover.left", { ...left, over: markOfNote(old) });
      else {
        files.edit("state", changeHandover(files.state(), left, isoTime(session.nowMs())));
        const isInLedger = old?.body === session.fold(LAST_HANDOVER).lastInFile?.body;
        transaction.record("handover.left", { ...left, ...old && !isInLedger && { replaced: old } });
      }
      for (const task of held_tasks) transaction.record("task.released", task);
      transaction.afterCommit(() => endLeases(session.workspace, held_tasks.map(({ id }) => id)));
      return { ...left, held_tasks };
    });
  },
  render({ held_tasks, ...note }) {
    if (!held_tasks) {
      return note.body === null ? "There is no handover note yet." : `${handoverHeading(note as never)}\n${note.body}`;
    }
    const held = held_tasks.map(({ id, text }) => `  ${id}  ${text}`);
    return [
      "The note is saved.",
      ...held.length > 0 ? ["You still held these unfinished tasks, which are free again:", ...held] : [],
    ].join("\n");
  },
});
