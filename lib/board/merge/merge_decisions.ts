import {
  type MergedText,
  type MergeOptions,
  type MergeRules,
  mergeTrees,
  type TreeNode,
} from "../../markdown/merge_tree.ts";
import { pick, type Three } from "../../markdown/three_way.ts";
import { applySplices, type Splice } from "../../markdown/splice.ts";
import { treeOf } from "../../markdown/tree.ts";
import { type DecisionsFile, ID_COMMENT, labelFor, nextNumber, parseDecisions } from "../format/decisions_file.ts";
import { withoutRepeatedAdrs } from "../format/repeats.ts";

const LABEL = /ADR[- ]?\d+/i;

function decisionsTree(file: DecisionsFile): TreeNode {
  const leadLines = (index: number): number => file.lines[index - 1]?.kind === "rule" ? 1 : 0;
  return treeOf(
    file,
    new Map(file.adrs.map(({ id, from, to }) => [from, { key: id, end: to, leadLines: leadLines(from) }])),
  );
}

const RULES: MergeRules = {
  combine(id, headings) {
    // A label is only a label: where the sides relabelled a record differently, ours is kept.
    const label = pick(headings.map((heading) => heading?.match(LABEL)?.[0]) as Three<string>) ??
      headings[1].match(LABEL)![0];
    const bare = headings.map((heading) => heading?.replace(LABEL, label).replace(ID_COMMENT, ""));
    const heading = pick(bare as Three<string>);
    return heading && `${heading} <!-- id:${id} -->`;
  },
};

/** Merges decisions.md by id. Where both sides used one number, their record gets the next free one. */
export function mergeDecisions(sides: Three<string>, path: string, options: MergeOptions): MergedText {
  const files = sides.map((text) => withoutRepeatedAdrs(parseDecisions(text, path), path));
  const merged = mergeTrees(files.map(decisionsTree) as Three<TreeNode>, { ...RULES, ...options });
  if (merged.conflicts.length > 0) return merged;
  return { text: withDistinctLabels(parseDecisions(merged.text, path), files[1]!), conflicts: [] };
}

/** Renumbers each record whose label belongs to another, and updates the references to it. */
function withDistinctLabels(file: DecisionsFile, ours: DecisionsFile): string {
  // A label belongs to the record that had it on our side, or else to the first that has it.
  const ourRecords = new Set(ours.adrs.map(({ id, label }) => id + label));
  const owners = new Map<string, string>();
  for (const { id, label } of file.adrs) if (ourRecords.has(id + label)) owners.getOrInsert(label, id);
  for (const { id, label } of file.adrs) owners.getOrInsert(label, id);

  let free = nextNumber(file.adrs);
  const labels = new Map<string, string>();
  const splices: Splice[] = [];
  for (const { id, label, from } of file.adrs) {
    const clashes = owners.get(label) !== id;
    labels.set(id, clashes ? labelFor(free++) : label);
    const { start, end } = file.lines[from]!;
    if (clashes) splices.push({ start, end, text: file.text.slice(start, end).replace(LABEL, labels.get(id)!) });
  }
  const renumbered = applySplices(file.text, splices);
  return renumbered.replace(/ADR-\d+ \((adr-\w+)\)/g, (old, id) => labels.has(id) ? `${labels.get(id)} (${id})` : old);
}
