import type { LedgerEvent } from "../store/ledger/event.ts";
import type { Finish, TaskOutcome } from "./finishing.ts";
import type { Check } from "./format/checks_section.ts";
import type { Adr } from "./format/decisions_file.ts";
import type { Handover } from "./format/handover.ts";
import type { Milestone } from "./format/milestone.ts";
import type { AddedNote } from "./format/task_body.ts";
import type { TaskFields } from "./format/task_line.ts";
import type { CutBlock } from "./format/task_place.ts";
import type { TaskRecord } from "./task.ts";

type Named = Pick<TaskRecord, "id" | "text">;

/** What an edit sets that other worktrees see at once. A field that is absent did not change. */
export type TaskUpdate = Partial<Pick<TaskFields, "labels" | "assignee" | "pull_request">> & {
  /** The texts of all its criteria. Those that it had already keep their ticks. */
  criteria?: string[];
};

/** The labels and criteria that an update kept or removed. Another version of the task keeps any others that it has. */
export type KnownItems = Pick<TaskUpdate, "labels" | "criteria">;

// The Markdown is the truth. These are its history, and what other worktrees see of it.
declare module "../store/ledger/event.ts" {
  interface EventData {
    "task.added": TaskRecord;
    /** `before` is the task that it was moved in front of. `replaced` keeps the earlier notes, which may be in no event. */
    "task.edited": TaskRecord & { before?: string; replaced?: string };
    /** `over` names what siblings had typed into these fields, which this update overrules. */
    "task.updated": Named & TaskUpdate & { known?: KnownItems; over?: string[] };
    /** `criteria` are the texts of those that were ticked, or unticked. */
    "task.ticked": Named & { criteria: string[]; done: boolean };
    "task.noted": Named & { note: AddedNote };
    "task.dropped": Named & { reason: string };
    /** On a shared board, `awaits_merge` is the branch that has its code. */
    "task.done": Named & { rests_on: string[]; outcome?: TaskOutcome; awaits_merge?: string };
    /** Stays with the code, so that a tree which has it has the task's code too. */
    "task.delivered": Named;
    /** `elsewhere` says that it was done only on a branch that is not merged here, so the file did not change. */
    "task.reopened": Named & { elsewhere?: true; /** Who got it back, as its drop was undone. */ holder?: string };
    /** With what is needed to put it back. */
    "task.removed": CutBlock;
    /** `returns` is how often each of the tasks had been reopened or restored by then. */
    "task.archived": CutBlock & { returns?: Record<string, number> };
    /** `finishes` are those of the tasks that come from the archive. */
    "task.restored": Named & { tasks: TaskRecord[]; finishes?: [id: string, finish: Finish][] };
    /** The line of a task that only another worktree had was written here too. */
    "task.copied": TaskRecord;
    /** With what the work began from. */
    "task.taken": Named & { branch?: string; commit?: string; checks?: Check[]; criteria?: string[] };
    /** `since` tells which lease it was, if another clone of a shared board has it. `files` are those that it changed. */
    "task.released": Named & { since?: string; files?: string[] };
    "milestone.set": Milestone;
    "blocker.added": { text: string };
    /** `elsewhere` says that only another worktree's file had its line, which a merge may yet bring here. */
    "blocker.removed": { text: string; elsewhere?: true };
    /**
     * `replaced` keeps a note that no event holds, such as one typed by hand. With `over`, the file did not change, and
     * kept the note that has this fingerprint. `tasks` are those that its author held.
     */
    "handover.left": Handover & { replaced?: Handover; over?: string; branch?: string; tasks?: string[] };
    "adr.added": Adr;
  }
}

/** The events that change state.md. */
export const BOARD_EVENTS = [
  "task.added",
  "task.edited",
  "task.updated",
  "task.ticked",
  "task.noted",
  "task.dropped",
  "task.done",
  "task.reopened",
  "task.removed",
  "task.archived",
  "task.restored",
  "task.copied",
  "milestone.",
  "blocker.",
  "handover.",
] as const;

export type BoardEvent = LedgerEvent<typeof BOARD_EVENTS[number]>;
