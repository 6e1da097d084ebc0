import type { TreeNode } from "./merge_tree.ts";
import type { Document } from "./scan.ts";

/** A record that starts at some line. */
export interface RecordSpan {
  key: string;
  /** The index after the lines that are its own text. By default it has one. */
  textEnd?: number;
  /** The index after everything that belongs to it. */
  end?: number;
  /** Lines above it that only set it apart, and so go wherever it goes. */
  leadLines?: number;
}

/** A document as a tree to merge. `records` is keyed by line index. */
export function treeOf({ text, lines }: Document, records: ReadonlyMap<number, RecordSpan>): TreeNode {
  const root: TreeNode = { lead: "", indent: "", text: text.slice(lines.at(-1)?.end ?? 0), children: [] };
  const open = [{ node: root, end: Infinity }];
  let index = 0;
  // The offset up to which the text is in the tree.
  let done = 0;
  while (index < lines.length) {
    if (records.get(index + 1)?.leadLines) index++;
    while (index >= open.at(-1)!.end) open.pop();
    const { node: parent } = open.at(-1)!;
    const { key, textEnd = index + 1, end = textEnd } = records.get(index) ?? {};
    const { start, textStart } = lines[index]!;
    const indent = text.slice(start, textStart);
    const lead = text.slice(done, start);
    done = lines[textEnd - 1]!.end;
    const node = { key, lead, indent, text: text.slice(textStart, done), parent, children: [] };
    parent.children.push(node);
    open.push({ node, end });
    index = textEnd;
  }
  return root;
}
