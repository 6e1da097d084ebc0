import {
  type MergedText,
  type MergeRules,
  mergeTrees,
  pick,
  type Three,
  type TreeNode,
} from "../../markdown/merge_tree.ts";
import { type RecordSpan, treeOf } from "../../markdown/tree.ts";
import { blockerItems, isPlaceholder, readBlockers } from "../format/blockers.ts";
import { instantOf, noteLines } from "../format/handover.ts";
import { milestoneFields } from "../format/milestone.ts";
import { withoutRepeatedTasks } from "../format/repeats.ts";
import { parseState } from "../format/state_file.ts";
import { editedTaskLine, parseTaskLine, type TaskLine } from "../format/task_line.ts";
import { blockEnd } from "../format/task_list.ts";
import { itemEnd } from "../../markdown/sections.ts";
import { applySplices, removeLines } from "../../markdown/splice.ts";

function stateTree(text: string, path: string): TreeNode {
  const file = withoutRepeatedTasks(parseState(text, path));
  const records = new Map<number, RecordSpan>(
    file.tasks.map((task) => [task.index, { key: `task ${task.id}`, end: blockEnd(file, task) }]),
  );
  const blockers = new Set<string>();
  for (const { text, index } of blockerItems(file)) {
    if (!blockers.has(text)) {
      records.set(index, { key: `blocker ${text}`, end: itemEnd(file, index) }), blockers.add(text);
    }
  }
  const { title, owner } = milestoneFields(file);
  if (title) records.set(file.lines.indexOf(title.line), { key: "milestone goal" });
  if (owner) records.set(file.lines.indexOf(owner.line), { key: "milestone owner" });
  const note = noteLines(file);
  const first = file.lines.indexOf(note[0]!);
  if (note.length > 0) records.set(first, { key: "handover", textEnd: first + note.length });
  return treeOf(file, records);
}

function combineTask(id: string, base: TaskLine | undefined, ours: TaskLine, theirs: TaskLine): string | undefined {
  const text = pick([base?.text, ours.text, theirs.text]);
  if (text === undefined) return undefined;
  const completed = pick([base?.completed ?? false, ours.completed, theirs.completed])!;
  const ranks: Three<number | null> = [base?.priority ?? null, ours.priority, theirs.priority];
  const priority = pick(ranks) === undefined
    ? Math.min(ours.priority ?? Infinity, theirs.priority ?? Infinity)
    : pick(ranks)!;
  const after = [...new Set([...ours.after, ...theirs.after])]
    .filter((other) => !base?.after.includes(other) || (ours.after.includes(other) && theirs.after.includes(other)));
  // The longer line is the one that may have gained a comment.
  return editedTaskLine(theirs.source.length > ours.source.length ? theirs : ours, {
    id,
    text,
    completed,
    priority,
    after,
  });
}

const taskAt = (text: string) => parseTaskLine(text.trimEnd())!;

const RULES: MergeRules = {
  combine(key, [base, ours, theirs]) {
    const [kind, id] = key.split(" ");
    if (kind === "task") {
      return combineTask(id!, base === undefined ? undefined : taskAt(base), taskAt(ours), taskAt(theirs));
    }
    // The other note stays in the ledger.
    if (kind === "handover") return instantOf(theirs) + theirs > instantOf(ours) + ours ? theirs : ours;
    if (kind === "blocker") return ours;
    const unset = (line: string) => /[:：]\**\s*$/.test(line);
    return base === undefined && unset(ours) ? theirs : base === undefined && unset(theirs) ? ours : undefined;
  },
  changed(key, before, after) {
    // Writing a task's id in is no change to the task.
    const meaning = ({ text, completed, after, priority }: TaskLine) =>
      JSON.stringify([text, completed, after, priority]);
    return !key.startsWith("task ") || meaning(taskAt(before)) !== meaning(taskAt(after));
  },
};

/** Merges state.md by id: both sides' additions, ticks and edits survive, and the later handover shows. */
export function mergeState(sides: Three<string>, path: string, keepDeleted: boolean): MergedText {
  const merged = mergeTrees(sides.map((text) => stateTree(text, path)) as Three<TreeNode>, { ...RULES, keepDeleted });
  if (merged.conflicts.length > 0) return merged;
  // One side may have gone back to "none" while the other added a blocker.
  const file = parseState(merged.text, path);
  const none = readBlockers(file).length > 0 &&
    blockerItems(file).find(({ text }) => text !== "" && isPlaceholder(text));
  return none
    ? { ...merged, text: applySplices(merged.text, [removeLines(file, none.index, none.index + 1)]) }
    : merged;
}
