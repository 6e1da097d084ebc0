import type { MarkdownKind } from "../core/record_kind.ts";
import { applyToBoard, type BoardState, readBoardState } from "./board_state.ts";
import { BOARD_EVENTS, type BoardEvent } from "./events.ts";
import { withoutRepeatedTasks } from "./format/repeats.ts";
import { parseState, type StateFile } from "./format/state_file.ts";
import { commentFieldsOf } from "./format/task_comments.ts";
import { boardPath } from "./starter.ts";
import { writeBoardState } from "./write_state.ts";

const parse = (text: string, path: string): StateFile => withoutRepeatedTasks(parseState(text, path));

/** Everything in state.md: tasks, blockers, the milestone and the handover. */
export const boardLog: MarkdownKind<BoardState, typeof BOARD_EVENTS[number]> = {
  name: "board",
  version: 1,
  idPrefix: "task",
  scope: "everyone",
  types: BOARD_EVENTS,
  initial: () => readBoardState(parse("", "")),
  apply: applyToBoard,

  describe({ data }) {
    if ("title" in data) return data.title;
    if ("body" in data) return data.body;
    if ("note" in data) return `${data.id} ${data.note.body}`;
    if ("reason" in data) return `${data.id} ${data.text}: ${data.reason}`;
    return "id" in data ? `${data.id} ${data.text}` : data.text;
  },

  markdown: {
    fileOf: (event, workspace) => leftFileAlone(event) ? undefined : boardPath(workspace, "state"),
    read: (text, path) => readBoardState(parse(text, path)),
    write: (text, path, state) => writeBoardState(parse(text, path), state),
    keyOf({ type, data }) {
      if ("id" in data) return data.id;
      return "text" in data ? `blocker ${data.text}` : type;
    },
    recordOf,
    isFinished: ({ byId }, { data }) => "id" in data && (byId.get(data.id)?.completed ?? false),
  },
};

function leftFileAlone({ type, data }: BoardEvent): boolean {
  if (type === "handover.left") return data.over !== undefined;
  return type === "task.reopened" && data.elsewhere === true;
}

/** The part of the state that an event is about. Comparing it before and after tells whether the event changed it. */
function recordOf({ milestone, blockers, handover, byId }: BoardState, { type, data }: BoardEvent): unknown {
  if (type === "milestone.set") return [milestone.title, milestone.active_agent];
  // A formatter may have wrapped the note's lines.
  if (type === "handover.left") return handover?.body.replace(/\s+/g, " ").trim();
  if (!("id" in data)) return blockers.includes(data.text);
  const task = byId.get(data.id);
  if (!task) return null;
  const order = type === "task.edited" && data.before !== undefined ? [...byId.keys()] : [];
  const isInPlace = "before" in data && order.indexOf(data.id) < order.indexOf(data.before ?? "");
  const parent = byId.has(task.parent ?? "") ? task.parent : null;
  const { text, completed, notes, criteria, added_notes } = task;
  const addedNotes = added_notes.map(({ id }) => id);
  return [text, completed, parent, ...Object.values(commentFieldsOf(task)), notes, criteria, addedNotes, isInPlace];
}
