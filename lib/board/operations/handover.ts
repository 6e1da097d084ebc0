import { isoTime } from "../../base/clock.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import { currentBranch } from "../../git/refs.ts";
import { endLeases } from "../../sharing/leases.ts";
import { callerKey } from "../../sharing/presence.ts";
import { type Board, loadBoard } from "../board.ts";
import type { BoardTask } from "../board_state.ts";
import { writeBoard } from "../files.ts";
import { changeHandover, readHandover } from "../format/handover.ts";
import { localTime } from "../format/language.ts";
import { LAST_HANDOVER } from "../projections.ts";
import { keepsHandoverOutOfFile, markOfNote } from "../side_handover.ts";
import { recordRelease } from "../tasks/earlier_work.ts";
import { historyOf } from "../tasks/history.ts";
import { Tasks } from "../tasks/views.ts";
import { refuseIfChanged, WAS } from "./expected.ts";

interface Result {
  author: string | null;
  timestamp: string | null;
  body: string | null;
  unmerged?: string;
  /** After a write: the tasks that the caller still held. They are free again. */
  held_tasks?: { id: string; text: string }[];
}

export function handoverHeading(note: NonNullable<Board["handover"]> & { branch?: string }): string {
  const { author, timestamp, unmerged, branch } = note;
  const place = unmerged ? ` (unmerged, from ${unmerged})` : branch ? ` (on ${branch})` : "";
  return `Handover from ${author}${timestamp ? `, ${timestamp}` : ""}${place}:`;
}

/** The tasks that the caller took on this branch and lost, as by a restart or by force, and that nobody holds now. */
function lapsedTasks(session: Session, tasks: Tasks, branch: string | undefined): BoardTask[] {
  return tasks.board.tasks.filter(({ id, completed }) => {
    const last = completed || tasks.leases.has(id) ? undefined : historyOf(session, id).attempts.at(-1);
    return last?.actor === session.actor.name && last.branch === branch && last.end !== "released" &&
      last.end !== "done";
  });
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
      const old = readHandover(files.state());
      const left = { author: author ?? session.actor.name, timestamp: localTime(session.nowMs()), body: note };
      const held_tasks = keep_tasks ? [] : tasks.held(callerKey(session)).map(({ id, text }) => ({ id, text }));
      const unfinished = keep_tasks ? [] : [...held_tasks, ...lapsedTasks(session, tasks, branch)];
      const event = { ...left, branch, ...unfinished.length > 0 && { tasks: unfinished.map(({ id }) => id) } };
      if (keepsFile) transaction.record("handover.left", { ...event, over: markOfNote(old) });
      else {
        files.edit("state", changeHandover(files.state(), left, isoTime(session.nowMs())));
        const isInLedger = old?.body === session.fold(LAST_HANDOVER).lastInFile?.body;
        transaction.record("handover.left", { ...event, ...old && !isInLedger && { replaced: old } });
      }
      for (const task of unfinished) await recordRelease(session, transaction, task);
      // Also those of deleted tasks, which may yet be restored.
      const leased = [...tasks.leases].filter(([, { key }]) => key === callerKey(session)).map(([id]) => id);
      if (!keep_tasks) transaction.afterCommit(() => endLeases(session.workspace, leased));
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
      ...held.length > 0
        ? ["You still held these unfinished tasks, which are free again. Whoever takes one gets the note:", ...held]
        : [],
    ].join("\n");
  },
});
