import {
  type MergedText,
  type MergeOptions,
  type MergeRules,
  mergeTrees,
  type TreeNode,
} from "../../markdown/merge_tree.ts";
import type { Three } from "../../markdown/three_way.ts";
import { type RecordSpan, treeOf } from "../../markdown/tree.ts";
import { itemEnd } from "../../markdown/sections.ts";
import { applySplices, removeLines } from "../../markdown/splice.ts";
import { blockerItems, isPlaceholder, readBlockers } from "../format/blockers.ts";
import { instantOf, noteLines } from "../format/handover.ts";
import { milestoneFields } from "../format/milestone.ts";
import { withoutRepeatedTasks } from "../format/repeats.ts";
import { parseState } from "../format/state_file.ts";
import { fieldsOfLine, haveSameFields, parseTaskLine, type TaskLine } from "../format/task_line.ts";
import { blockEnd } from "../format/task_list.ts";
import { combineTask } from "./combine_task.ts";

function stateTree(text: string, path: string): TreeNode {
  const file = withoutRepeatedTasks(parseState(text, path));
  const records = new Map<number, RecordSpan>(
    file.tasks.map((task) => [task.index, { key: `task ${task.id}`, end: blockEnd(file, task) }]),
  );
  const seen = new Set<string>();
  function addOnce(index: number, span: RecordSpan): void {
    if (!seen.has(span.key)) records.set(index, span);
    seen.add(span.key);
  }
  for (const task of file.tasks) {
    for (const { text, index, end } of task.criteria) addOnce(index, { key: `criterion ${task.id} ${text}`, end });
    for (const { id, index, end } of task.added_notes) addOnce(index, { key: `note ${id}`, end });
  }
  for (const { text, index } of blockerItems(file)) {
    addOnce(index, { key: `blocker ${text}`, end: itemEnd(file, index) });
  }
  const { title, owner } = milestoneFields(file);
  if (title) records.set(file.lines.indexOf(title.line), { key: "milestone goal" });
  if (owner) records.set(file.lines.indexOf(owner.line), { key: "milestone owner" });
  const note = noteLines(file);
  const first = file.lines.indexOf(note[0]!);
  if (note.length > 0) records.set(first, { key: "handover", textEnd: first + note.length });
  return treeOf(file, records);
}

function taskAt(text: string): TaskLine {
  return parseTaskLine(text.trimEnd())!;
}

/** Whether a field's line has nothing after its label. */
function isUnset(line: string): boolean {
  return /[:：]\**\s*$/.test(line);
}

/** The later note wins, and the other stays in the ledger. Undefined if both sides edited one note by hand. */
function combineHandovers(base: string | undefined, ours: string, theirs: string): string | undefined {
  // An edit by hand keeps the note's time, or drops some of it. No event holds such an edit, so neither may be lost.
  const isEdit = (note: string): boolean => base !== undefined && instantOf(base).startsWith(instantOf(note));
  if (isEdit(ours) && isEdit(theirs)) return undefined;
  // Their texts break a tie, so that every clone merges alike.
  return instantOf(theirs) + theirs > instantOf(ours) + ours ? theirs : ours;
}

const RULES: MergeRules = {
  combine(key, [base, ours, theirs]) {
    const [kind, id] = key.split(" ");
    if (kind === "task") {
      return combineTask(id!, base === undefined ? undefined : taskAt(base), taskAt(ours), taskAt(theirs));
    }
    if (kind === "handover") return combineHandovers(base, ours, theirs);
    if (kind === "blocker" || kind === "note") return ours;
    if (kind === "criterion") {
      const wasTicked = base !== undefined && taskAt(base).completed;
      return taskAt(ours).completed === wasTicked ? theirs : ours;
    }
    // A milestone field that both sides added: an empty one gives way, and two values are a conflict.
    if (base !== undefined) return undefined;
    if (isUnset(ours)) return theirs;
    return isUnset(theirs) ? ours : undefined;
  },
  changed(key, before, after) {
    // A tick must not bring back a criterion that the other side has reworded.
    if (key.startsWith("criterion ")) return false;
    // Writing a task's id in is no change to the task.
    return !key.startsWith("task ") ||
      !haveSameFields(fieldsOfLine(taskAt(before), ""), fieldsOfLine(taskAt(after), ""));
  },
};

/** Merges state.md by id: both sides' additions, ticks and edits survive, and the later handover shows. */
export function mergeState(sides: Three<string>, path: string, options: MergeOptions): MergedText {
  const merged = mergeTrees(sides.map((text) => stateTree(text, path)) as Three<TreeNode>, { ...RULES, ...options });
  if (merged.conflicts.length > 0) return merged;
  // One side may have gone back to "none" while the other added a blocker.
  const file = parseState(merged.text, path);
  if (readBlockers(file).length === 0) return merged;
  const none = blockerItems(file).find(({ text }) => text !== "" && isPlaceholder(text));
  if (!none) return merged;
  return { ...merged, text: applySplices(merged.text, [removeLines(file, none.index, none.index + 1)]) };
}
