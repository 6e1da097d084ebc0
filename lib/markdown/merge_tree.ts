// A three-way merge of a file seen as a tree of lines. Records (tasks, ADRs) are matched by key, wherever they are;
// all other lines are matched by their text. What neither side touched keeps its bytes.

import { type Conflict, isProse, mergeTokens, proseToken } from "./merge_tokens.ts";
import { mapThree, pick, type Three } from "./three_way.ts";

export type Choice = [ours: string, theirs: string];

export interface TreeNode {
  /** Set for a record. */
  key?: string;
  /** The text between the previous node and this one: line breaks, blank lines. */
  lead: string;
  indent: string;
  text: string;
  parent?: TreeNode;
  children: TreeNode[];
}

export interface MergeOptions {
  /** For sides that may lack a record without anyone having deleted it. */
  keepDeleted?: boolean;
  /** The lines to write where both sides changed the same text. Without this, such a place gets conflict markers. */
  resolve?(ours: string[], theirs: string[]): string[];
}

export interface MergeRules extends MergeOptions {
  /**
   * The text of a record that both sides changed, or both added. If the changes conflict: the two texts to choose from,
   * or undefined for the sides' own.
   */
  combine(key: string, texts: [base: string | undefined, ours: string, theirs: string]): string | Choice | undefined;
  /** Whether a record that the other side deleted was changed enough to keep. By default, any change is. */
  changed?(key: string, before: string, after: string): boolean;
}

export interface MergedText {
  text: string;
  /** What both sides changed differently. The text has conflict markers there. */
  conflicts: string[];
}

/** Where a line starts: the line breaks before it, and its indentation. */
type Layout = Pick<TreeNode, "lead" | "indent">;

function tokenOf(node: TreeNode): string {
  return node.key ?? proseToken(node.text);
}

/** The key of the record above a node; null at the top. */
function parentKeyOf(node: TreeNode): string | null {
  return node.parent?.key ?? null;
}

function recordsBelow(node: TreeNode): TreeNode[] {
  return node.children.flatMap((child) => child.key ? [child, ...recordsBelow(child)] : []);
}

function widthOf(indent: string): number {
  return indent.replaceAll("\t", "    ").length;
}

/** Each root's text is whatever follows the file's last line. Line breaks are "\n" throughout. */
export function mergeTrees(roots: Three<TreeNode>, rules: MergeRules): MergedText {
  const [, ours, theirs] = roots;
  const merger = new Merger(roots, rules);
  const body = merger.children(null, roots, "");
  const lead = (ours.children[0] ?? theirs.children[0])?.lead ?? "";
  const tail = pick(mapThree(roots, ({ text }) => text)) ?? ours.text;
  return { text: body.replace(/^\s*\n/, lead) + tail, conflicts: merger.conflicts };
}

class Merger {
  readonly conflicts: string[] = [];
  private readonly records: Three<Map<string, TreeNode>>;
  /** The parent of each record that survives; null at the top. */
  private readonly parentKeys = new Map<string, string | null>();

  constructor(roots: Three<TreeNode>, private readonly rules: MergeRules) {
    this.records = mapThree(roots, (root) => new Map(recordsBelow(root).map((node) => [node.key!, node])));
    const [, ours, theirs] = this.records;
    for (const key of new Set([...ours.keys(), ...theirs.keys()])) {
      if (this.survives(key)) this.keep(key);
    }
  }

  private versions(key: string): Three<TreeNode | undefined> {
    return mapThree(this.records, (records) => records.get(key));
  }

  /** A record that one side deleted survives only if the other side changed it or the prose under it. */
  private survives(key: string): boolean {
    const [base, ours, theirs] = this.versions(key);
    if (!base || (ours && theirs) || this.rules.keepDeleted) return true;
    const remaining = (ours ?? theirs)!;
    const proseUnder = (node: TreeNode): string => node.children.map(tokenOf).filter(isProse).join();
    if (proseUnder(remaining) !== proseUnder(base)) return true;
    if (remaining.text === base.text) return false;
    return this.rules.changed?.(key, base.text, remaining.text) ?? true;
  }

  /** A record that stays keeps the records above it, even if one side deleted them. */
  private keep(key: string): void {
    if (this.parentKeys.has(key)) return;
    // Each is undefined for a side that lacks the record.
    const [base, ours, theirs] = mapThree(this.versions(key), (node) => node && parentKeyOf(node));
    let parentKey = ours === undefined || (theirs !== undefined && ours === base) ? theirs! : ours;
    // Each side may have moved one record under the other.
    for (let above = parentKey; above; above = this.parentKeys.get(above) ?? null) {
      if (above === key) parentKey = null;
    }
    this.parentKeys.set(key, parentKey);
    if (parentKey !== null) this.keep(parentKey);
  }

  /** The order of the merged lines under a parent. `lists` has each side's lines. A record may be named twice. */
  private order(parent: string | null, lists: Three<TreeNode[]>, isOnBothSides: boolean): (string | Conflict)[] {
    const [base, ours, theirs] = mapThree(lists, (nodes) => nodes.map(tokenOf));
    const onBothSides = new Set(ours).intersection(new Set(theirs));
    // A record that stays although one side dropped it must look like the other side's addition.
    const shared = base.filter((token) => isProse(token) || onBothSides.has(token));
    const merged = isOnBothSides ? mergeTokens([shared, ours, theirs]) : [...ours, ...theirs];
    if (parent !== null) return merged;
    // A record that `keep` moved to the top is in neither side's list.
    const topLevel = [...this.parentKeys].filter(([, parentKey]) => parentKey === null).map(([key]) => key);
    return [...merged, ...topLevel];
  }

  /** The merged text under one record, or under the root. `indent` is that record's. */
  children(parent: string | null, parents: Three<TreeNode | undefined>, indent: string): string {
    const belongsHere = ({ key }: TreeNode): boolean => !key || this.parentKeys.get(key) === parent;
    const lists = mapThree(parents, (node) => node?.children.filter(belongsHere) ?? []);
    // For each side, the lines of prose that have yet to be written. Several may have the same text.
    const unwritten = mapThree(lists, (nodes) => Map.groupBy(nodes, tokenOf));
    const anyLineWith = (token: string): TreeNode => lists.flat().find((node) => tokenOf(node) === token)!;

    const writtenRecords = new Set<string>();
    let siblingIndent: string | undefined;
    let text = "";
    for (const token of this.order(parent, lists, Boolean(parents[1] && parents[2]))) {
      if (typeof token !== "string") {
        const ours = token.ours.map((line) => unwritten[1].get(line)![0] ?? anyLineWith(line));
        const theirs = token.theirs.map((line) => unwritten[2].get(line)![0] ?? anyLineWith(line));
        const { lead } = layoutUnder(indent, ours[0]!);
        text += this.conflict(parent ?? "text", lead, linesUnder(indent, ours), linesUnder(indent, theirs));
      } else if (isProse(token)) {
        const versions = mapThree(unwritten, (lines) => lines.get(token)?.shift());
        const line = laidOutVersion(versions) ?? versions[0] ?? anyLineWith(token);
        const layout = layoutUnder(indent, line);
        text += layout.lead + layout.indent + line.text;
        siblingIndent = undefined;
      } else if (!writtenRecords.has(token)) {
        writtenRecords.add(token);
        const layout = this.layoutOfRecord(token, parent, indent);
        // Siblings from different sides may be indented differently, and one must not end up nested in the other.
        if (siblingIndent === undefined || widthOf(layout.indent) <= widthOf(siblingIndent) + 1) {
          siblingIndent = layout.indent;
        }
        text += this.record(token, { lead: layout.lead, indent: siblingIndent });
      }
    }
    return text;
  }

  private layoutOfRecord(key: string, parent: string | null, parentIndent: string): Layout {
    const versions = this.versions(key);
    const underParent = mapThree(versions, (node) => node && parentKeyOf(node) === parent ? node : undefined);
    return layoutUnder(parentIndent, laidOutVersion(underParent) ?? (versions[1] ?? versions[2])!);
  }

  /** The merged text of a record and of everything under it. */
  private record(key: string, { lead, indent }: Layout): string {
    const versions = this.versions(key);
    const base = versions[0]?.text;
    const ours = (versions[1] ?? versions[2])!.text;
    const theirs = versions[2]?.text ?? ours;
    const merged = pick([base, ours, theirs]) ?? this.rules.combine(key, [base, ours, theirs]) ?? [ours, theirs];
    const own = typeof merged === "string"
      ? lead + indent + merged
      : this.conflict(key, lead, [indent + merged[0]], [indent + merged[1]]);
    return own + this.children(key, versions, indent);
  }

  private conflict(what: string, lead: string, ours: string[], theirs: string[]): string {
    if (this.rules.resolve) return lead + this.rules.resolve(ours, theirs).join("\n");
    this.conflicts.push(what);
    return lead + ["<<<<<<< ours", ...ours, "=======", ...theirs, ">>>>>>> theirs"].join("\n");
  }
}

/** The version of a line whose layout to use: ours, unless only theirs may have changed it. */
function laidOutVersion([base, ours, theirs]: Three<TreeNode | undefined>): TreeNode | undefined {
  const isOursAsBase = ours?.lead === base?.lead && ours?.indent === base?.indent;
  return isOursAsBase ? theirs ?? ours : ours ?? theirs;
}

/** The layout of a line whose parent now has the indentation `above`. */
function layoutUnder(above: string, { lead, indent, parent }: TreeNode): Layout {
  const old = parent!.indent;
  const step = indent.startsWith(old) ? indent.slice(old.length) : "  ";
  return { lead: lead || "\n", indent: above === old ? indent : above + step };
}

/**
 * One side of a conflict, with the blank lines inside it. Each line keeps its indentation, or it would end the record
 * above it.
 */
function linesUnder(above: string, nodes: TreeNode[]): string[] {
  return nodes.map((node, index) => {
    const { lead, indent } = layoutUnder(above, node);
    const blankLines = index === 0 ? "" : lead.replace(/^\n/, "");
    return blankLines + indent + node.text;
  });
}
