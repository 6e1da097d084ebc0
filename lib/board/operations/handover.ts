import { isoTime } from "../../base/clock.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import type { Transaction } from "../../core/transaction.ts";
import { currentBranch } from "../../git/refs.ts";
import { endLeases } from "../../sharing/leases.ts";
import { callerKey } from "../../sharing/presence.ts";
import { loadBoard } from "../board.ts";
import type { BoardTask } from "../board_state.ts";
import { type BoardFiles, writeBoard } from "../files.ts";
import { changeHandover, type Handover, handoverHeading, readHandover } from "../format/handover.ts";
import { localTime } from "../format/language.ts";
import { LAST_HANDOVER } from "../projections.ts";
import { fingerprintOfNote, keepsHandoverOutOfFile } from "../side_handover.ts";
import { recordRelease } from "../tasks/earlier_work.ts";
import { historyOf } from "../tasks/history.ts";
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

/** The tasks that the caller took on this branch and lost, as by a restart or by force, and that nobody holds now. */
function lapsedTasks(session: Session, tasks: Tasks, branch: string | undefined): BoardTask[] {
  return tasks.board.tasks.filter(({ id, completed }) => {
    if (completed || tasks.leases.has(id)) return false;
    const last = historyOf(session, id).attempts.at(-1);
    if (last?.actor !== session.actor.name || last.branch !== branch) return false;
    return last.end !== "released" && last.end !== "done";
  });
}

/** Puts the note into the file. The event keeps the note that it replaces, if no earlier event has that. */
function writeNote(
  session: Session,
  files: BoardFiles,
  transaction: Transaction,
  note: Handover & { branch?: string; tasks?: string[] },
): void {
  const old = readHandover(files.state());
  files.edit("state", changeHandover(files.state(), note, isoTime(session.nowMs())));
  const isInLedger = old?.body === session.fold(LAST_HANDOVER).lastInFile?.body;
  transaction.record("handover.left", old && !isInLedger ? { ...note, replaced: old } : note);
}

export const handover = defineOperation({
  name: "handover",
  summary: "Show the handover note, or leave one and let go of your tasks",
  effect: "write",
  input: {
    note: field.optional(field.text("What you did, and what comes next")),
    author: field.optional(field.id("Who signs it; by default, you")),
    keep_tasks: field.flag("Go on holding your tasks"),
    was: WAS,
  },
  cli: { positional: ["note"], example: 'cockpit handover "The parser is done. Next: the login page."' },
  async run({ note, author, keep_tasks, was }, session): Promise<Result> {
    if (note === undefined) return (await loadBoard(session)).handover ?? { author: null, timestamp: null, body: null };
    const keepsFile = await keepsHandoverOutOfFile(session);
    const branch = session.workspace.git && await currentBranch(session.workspace.git) || undefined;
    return writeBoard(session, async (files, transaction) => {
      const tasks = await Tasks.load(session, files);
      refuseIfChanged("handover note", was, tasks.board.handover?.body ?? "");
      const left = { author: author ?? session.actor.name, timestamp: localTime(session.nowMs()), body: note };
      const held_tasks = keep_tasks ? [] : tasks.held(callerKey(session)).map(({ id, text }) => ({ id, text }));
      const unfinished = keep_tasks ? [] : [...held_tasks, ...lapsedTasks(session, tasks, branch)];
      const event = { ...left, branch, ...unfinished.length > 0 && { tasks: unfinished.map(({ id }) => id) } };
      if (keepsFile) {
        transaction.record("handover.left", { ...event, over: fingerprintOfNote(readHandover(files.state())) });
      } else writeNote(session, files, transaction, event);
      for (const task of unfinished) await recordRelease(session, transaction, task);
      // Also those of deleted tasks, which may yet be restored.
      const leased = [...tasks.leases].filter(([, { key }]) => key === callerKey(session)).map(([id]) => id);
      if (!keep_tasks) transaction.afterCommit(() => endLeases(session.workspace, leased));
      return { ...left, held_tasks };
    });
  },
  render({ held_tasks, ...note }) {
    if (!held_tasks) {
      return note.body === null ? "There is no handover note yet." : `${handoverHeading(note)}\n${note.body}`;
    }
    if (held_tasks.length === 0) return "The note is saved.";
    return [
      "The note is saved.",
      "You still held these unfinished tasks, which are free again. Whoever takes one gets the note:",
      ...held_tasks.map(({ id, text }) => `  ${id}  ${text}`),
    ].join("\n");
  },
});
