import { basename } from "pathe";
import { CockpitError } from "../base/errors.ts";
import { lineEndOf } from "../base/text.ts";
import { mergeDecisions } from "../board/merge/merge_decisions.ts";
import { mergeState } from "../board/merge/merge_state.ts";
import { splitConflicts } from "../markdown/conflict_markers.ts";
import type { MergedText, MergeOptions } from "../markdown/merge_tree.ts";
import { mapThree, pick, type Three } from "../markdown/three_way.ts";
import { mergeThread } from "../threads/merge.ts";
import { isThreadName } from "../threads/topic.ts";

/**
 * Merges any of cockpit's Markdown files by id, for the merge driver and for `resolve`. With `keepDeleted`, a task or
 * ADR that only one side has always stays.
 */
export function mergeFile(path: string, [base, ours, theirs]: Three<string>, options: MergeOptions = {}): MergedText {
  const sides: Three<string> = [withoutMarkers(path, base), ours, theirs];
  const board = /(?:^|\/)\.context\/(state|decisions)\.md$/.exec(path)?.[1];
  if (!board && isThreadName(basename(path))) return mergeThread(...sides);
  if (!board) throw new CockpitError("refused", `${path} is neither a board file nor a thread`, "Merge it as text");
  const onlyChange = options.keepDeleted ? undefined : pick(sides);
  if (onlyChange !== undefined) return { text: onlyChange, conflicts: [] };

  // The merge works on plain text. The byte order mark and the line ends are merged apart from it.
  const plain = mapThree(sides, (text) => text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"));
  const merge = board === "state" ? mergeState : mergeDecisions;
  const { text, conflicts } = merge(plain, path, options);
  const merged = (read: (text: string) => string): string => pick(mapThree(sides, read)) ?? read(ours);
  const bom = merged((side) => side.startsWith("\ufeff") ? "\ufeff" : "");
  return { text: bom + text.replaceAll("\n", merged(lineEndOf)), conflicts };
}

/** After criss-cross merges git makes the ancestor by merging several, and leaves their conflict markers in it. */
function withoutMarkers(path: string, ancestor: string): string {
  const marked = splitConflicts(ancestor);
  if (!marked) return ancestor;
  const sides = mapThree(marked, (side) => withoutMarkers(path, side));
  const { text, conflicts } = mergeFile(path, sides, { keepDeleted: true });
  return conflicts.length === 0 ? text : sides[0];
}
