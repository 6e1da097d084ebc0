// Turns a tracker's tasks into the board's: gives them ids, leaves out those that are here, and follows their links.

import { hashText } from "../../../base/hash.ts";
import { LINE_CHARS_MAX } from "../../../base/limits.ts";
import { oneLine, printable } from "../../../base/text.ts";
import type { Board } from "../../../board/board.ts";
import type { NewTask } from "../../../board/tasks/add_tasks.ts";
import { cutCycles, type Linked } from "./cycles.ts";
import type { Source, SourceTask } from "./source.ts";

/** By id, the tasks that were ever imported, as they were then. They may have been archived or deleted since. */
export type Earlier = ReadonlyMap<string, { old_id: string; text: string }>;

export interface Plan {
  tasks: NewTask[];
  /** The blockers that keep tasks from being handed out. */
  holds: string[];
  /** The tasks that were imported before. */
  known: number;
  /** The old ids of those among them whose title or state now differs from the board's. */
  differing: string[];
  /** The links that could only be kept as words in the notes. */
  looseLinks: number;
}

/** The same in every clone, so that two people's imports merge into one. Like `newId`'s, it is never all hexadecimal. */
function idFor({ tracker, scope }: Source, key: string): string {
  const hash = hashText(`${tracker}\n${scope}\n${key}`);
  const letter = "ghjkmnpqrstvwxyz"[parseInt(hash[0]!, 16)];
  return `task-${letter}${hash.slice(1, 10)}`;
}

function titleOf({ text }: SourceTask): string {
  const characters = [...oneLine(printable(text.toWellFormed().replaceAll("\r", "\n")))];
  if (characters.length === 0) return "Untitled";
  return characters.length > LINE_CHARS_MAX
    ? `${characters.slice(0, LINE_CHARS_MAX - 1).join("")}…`
    : characters.join("");
}

/** With plain line ends, and without the control characters that would make git take the board for a binary file. */
function plain(text: string): string {
  return printable(text.replace(/\r\n?/g, "\n")).replace(/^\s*\n/, "").trimEnd();
}

/** The id of each task on the board, whether it is new or not. */
function idsOf(source: Source, earlier: Earlier, board: Board): Map<SourceTask, string> {
  const present = board.tasks.flatMap(({ id, old_id, text }) => old_id ? [[id, { old_id, text }] as const] : []);
  // A source that was moved, or exported with other fields, has another scope. Its tasks are still the same.
  const byOldIdAndTitle = new Map([...earlier, ...present].map(([id, { old_id, text }]) => [`${old_id}\n${text}`, id]));
  const ids = new Map<SourceTask, string>();
  const used = new Set<string>();
  for (const task of source.tasks) {
    const { old_id, key = old_id } = task;
    const title = titleOf(task);
    const alike = byOldIdAndTitle.get(`${oneLine(old_id)}\n${title}`);
    let id = alike && !used.has(alike) ? alike : idFor(source, key);
    // After a merge, two different tasks can have one number.
    for (let count = 1; used.has(id); count++) id = idFor(source, `${key}\n${title}\n${count}`);
    used.add(id);
    ids.set(task, id);
  }
  return ids;
}

export function planImport(source: Source, earlier: Earlier, board: Board, nowMs: number): Plan {
  const ids = idsOf(source, earlier, board);
  const isKnown = (id: string): boolean => earlier.has(id) || board.byId.has(id);
  const fresh = [...ids].filter(([, id]) => !isKnown(id));
  const { links, remarks } = linkUp(source, ids, fresh, board, isKnown);
  const isHeld = ({ state = "open", hold, holdUntil = "" }: SourceTask, id: string): boolean => {
    if (state !== "open" || !hold || Date.parse(holdUntil) <= nowMs) return false;
    // One that is blocked by other tasks comes free when they are done.
    return hold !== "blocked" || links.get(id)!.after.length === 0;
  };
  const differs = ([task, id]: [SourceTask, string]): boolean => {
    const here = board.byId.get(id);
    if (!here) return false;
    const isFinished = (task.state ?? "open") !== "open";
    return here.text !== titleOf(task) || here.completed !== isFinished;
  };
  return {
    tasks: fresh.map(([task, id]) => newTask(task, links.get(id)!, remarks.get(id) ?? [])),
    holds: fresh.filter(([task, id]) => isHeld(task, id)).map(([{ hold }, id]) =>
      `${id} was ${hold} in ${source.tracker}`
    ),
    known: ids.size - fresh.length,
    differing: [...ids].filter(differs).map(([{ old_id }]) => old_id),
    looseLinks: [...remarks.values()].flat().length,
  };
}

/** By id: each new task's links as the board can hold them, and the rest in words. */
function linkUp(
  source: Source,
  ids: Map<SourceTask, string>,
  fresh: [SourceTask, string][],
  board: Board,
  isKnown: (id: string) => boolean,
): { links: Map<string, Linked>; remarks: Map<string, string[]> } {
  const byOldId = new Map([...ids].reverse().map(([{ old_id }, id]) => [old_id, id]));
  const oldIds = new Map(Array.from(byOldId, ([old_id, id]) => [id, old_id]));
  const freshIds = new Set(fresh.map(([, id]) => id));
  // An export may hold only some of the tasks, and link to those of an earlier one.
  const find = (old_id: string): string | undefined => byOldId.get(old_id) ?? [idFor(source, old_id)].find(isKnown);
  const links = new Map<string, Linked>();
  const remarks = new Map<string, string[]>();
  function remark(id: string, text: string): void {
    remarks.getOrInsert(id, []).push(text);
  }
  for (const [{ parent, after = [] }, id] of fresh) {
    const above = parent ? find(parent) : undefined;
    const canNest = above !== undefined && (freshIds.has(above) || board.byId.has(above));
    if (parent && !canNest) remark(id, `Part of ${parent}, which is not on the board.`);
    const wanted = [...new Set(after)];
    for (const old_id of wanted) if (!find(old_id)) remark(id, `Waited for ${old_id}, which was not imported.`);
    links.set(id, { id, parent: canNest ? above : null, after: wanted.flatMap((old_id) => find(old_id) ?? []) });
  }
  for (const { task, kind, target } of cutCycles([...links.values()], board.tasks)) {
    const relation = kind === "parent" ? "Part of" : "Waited for";
    remark(task.id, `${relation} ${oldIds.get(target) ?? target}; as a link, that would make a cycle here.`);
  }
  return { links, remarks };
}

function newTask(task: SourceTask, links: Linked, remarks: string[]): NewTask {
  const { key: _key, hold: _hold, holdUntil: _until, notes, criteria = [], added_notes = [], ...fields } = task;
  const text = titleOf(task);
  const wholeTitle = [...task.text].length > LINE_CHARS_MAX ? task.text : "";
  return {
    ...fields,
    ...links,
    text,
    notes: [wholeTitle, ...notes, remarks.join("\n")].map((part) => plain(part ?? "")).filter(Boolean).join("\n\n"),
    // Where a tracker has no boxes, finishing the task was the only way to tick them.
    criteria: criteria.map(({ text, done = task.state === "done" }) => ({ text: plain(text), done })),
    added_notes: added_notes.map(({ author, timestamp, body }, index) => ({
      // Like the task's own, the same in every clone.
      id: `note-${hashText(`${links.id} ${index}`).slice(0, 10)}`,
      author: author || "unknown",
      timestamp,
      body: plain(body),
    })),
  };
}
