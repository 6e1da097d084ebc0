// A three-way merge of a file seen as a tree of lines. Records (tasks, ADRs) are matched by key, wherever they stand;
// all other lines are matched by their text. What neither side touched keeps its bytes.

import { diff3Merge, diffComm } from "node-diff3";

export type Three<T> = [base: T, ours: T, theirs: T];

export type Choice = [ours: string, theirs: string];

export interface TreeNode {
  /** Set for a record. */
  key?: string;
  /** What stands between the previous node and this one: line breaks, blank lines. */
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

/** The side that changed; undefined if both did, differently. */
export function pick<T>([base, ours, theirs]: Three<T>): T | undefined {
  return ours === theirs || theirs === base ? ours : ours === base ? theirs : undefined;
}

/** Keeps what either side added, and drops what either removed. */
export function mergeLists([base, ours, theirs]: Three<string[]>): string[] {
  const all = [...new Set([...ours, ...theirs])];
  return all.filter((item) => !base.includes(item) || (ours.includes(item) && theirs.includes(item)));
}

const PROSE = "\n";
const tokenOf = (node: TreeNode) => node.key ?? PROSE + node.text;
const widthOf = (indent: string) => indent.replaceAll("\t", "    ").length;
const isProse = (token: string) => token.startsWith(PROSE);

/** Each root's text is whatever follows the file's last line. Line breaks are "\n" throughout. */
export function mergeTrees(roots: Three<TreeNode>, rules: MergeRules): MergedText {
  const merger = new Merger(roots, rules);
  const body = merger.children(null, roots, "");
  const lead = (roots[1].children[0] ?? roots[2].children[0])?.lead ?? "";
  const tail = pick(roots.map(({ text }) => text) as Three<string>) ?? roots[1].text;
  return { text: body.replace(/^\s*\n/, lead) + tail, conflicts: merger.conflicts };
}

class Merger {
  readonly conflicts: string[] = [];
  private readonly records: Three<Map<string, TreeNode>>;
  /** The parent of each record that survives; null at the top. */
  private readonly parentKeys = new Map<string, string | null>();

  constructor(roots: Three<TreeNode>, private readonly rules: MergeRules) {
    const below = (node: TreeNode): TreeNode[] =>
      node.children.flatMap((child) => child.key ? [child, ...below(child)] : []);
    this.records = roots.map((root) => new Map(below(root).map((node) => [node.key!, node]))) as Three<
      Map<string, TreeNode>
    >;
    for (const key of new Set([...this.records[1].keys(), ...this.records[2].keys()])) {
      if (this.survives(key)) this.keep(key);
    }
  }

  private versions(key: string): Three<TreeNode | undefined> {
    return this.records.map((records) => records.get(key)) as Three<TreeNode | undefined>;
  }

  private survives(key: string): boolean {
    const [base, ours, theirs] = this.versions(key);
    if (!base || (ours && theirs) || this.rules.keepDeleted) return true;
    const left = (ours ?? theirs)!;
    const notes = (node: TreeNode) => node.children.map(tokenOf).filter(isProse).join();
    return notes(left) !== notes(base) ||
      (left.text !== base.text && (this.rules.changed?.(key, base.text, left.text) ?? true));
  }

  /** A record that stays keeps the records above it, even if one side deleted them. */
  private keep(key: string): void {
    if (this.parentKeys.has(key)) return;
    const [base, ours, theirs] = this.versions(key).map((node) => node && (node.parent?.key ?? null));
    let parentKey = ours === undefined || (theirs !== undefined && ours === base) ? theirs! : ours;
    // Each side may have moved one record under the other.
    for (let above = parentKey; above; above = this.parentKeys.get(above) ?? null) if (above === key) parentKey = null;
    this.parentKeys.set(key, parentKey);
    if (parentKey !== null) this.keep(parentKey);
  }

  /** The merged lines under one record, or under the root. */
  children(parent: string | null, parents: Three<TreeNode | undefined>, indent: string): string {
    const lists = parents.map((node) =>
      (node?.children ?? []).filter(({ key }) => !key || this.parentKeys.get(key) === parent)
    );
    const [base, ours, theirs] = lists.map((nodes) => nodes.map(tokenOf)) as Three<string[]>;
    const [inOurs, inTheirs] = [new Set(ours), new Set(theirs)];
    // A record that stays although one side dropped it must look like the other side's addition.
    const shared = base.filter((token) => isProse(token) || (inOurs.has(token) && inTheirs.has(token)));
    const merged = parents[1] && parents[2] ? mergeTokens([shared, ours, theirs]) : [...ours, ...theirs];
    const topLevel = parent === null
      ? [...this.parentKeys].filter(([, parentKey]) => parentKey === null).map(([key]) => key)
      : [];
    const prose = lists.map((nodes) => Map.groupBy(nodes, tokenOf));
    const written = new Set<string>();
    let [text, previous]: [string, string?] = [""];
    for (const token of [...merged, ...topLevel]) {
      if (typeof token !== "string") {
        // Each line keeps its indentation, or it would end the record that it stands under.
        const sides = token.map((lines, side) =>
          lines.map((line) => {
            const node = prose[side + 1]!.get(line)![0] ?? lists.flat().find((node) => tokenOf(node) === line)!;
            const [lead, own] = layoutOf([], node, indent);
            return { lead, text: own + node.text };
          })
        );
        const linesOf = sides.map((lines) =>
          lines.map(({ lead, text }, index) => index === 0 ? text : lead.replace(/^\n/, "") + text)
        );
        text += sides[0]![0]!.lead.slice(0, -1) + this.conflict(parent ?? "text", linesOf);
      } else if (isProse(token)) {
        const versions = prose.map((nodes) => nodes.get(token)?.shift());
        const known = versions.find(Boolean) ?? lists.flat().find((node) => tokenOf(node) === token)!;
        text += layoutOf(versions, known, indent).join("") + token.slice(1);
        previous = undefined;
      } else if (!written.has(token)) {
        written.add(token);
        const versions = this.versions(token);
        const placed = versions.map((node) => (node?.parent?.key ?? null) === parent ? node : undefined);
        const [lead, own] = layoutOf(placed, (versions[1] ?? versions[2])!, indent);
        // Siblings from different sides may be indented differently, and one must not end up nested in the other.
        previous = previous !== undefined && widthOf(own) > widthOf(previous) + 1 ? previous : own;
        text += this.record(token, lead, previous);
      }
    }
    return text;
  }

  private record(key: string, lead: string, indent: string): string {
    const versions = this.versions(key);
    const [base, ours = versions[2]!, theirs = ours] = versions;
    const text = pick([base?.text, ours.text, theirs.text]) ??
      this.rules.combine(key, [base?.text, ours.text, theirs.text]) ?? [ours.text, theirs.text];
    const own = typeof text === "string"
      ? lead + indent + text
      : lead.slice(0, -1) + this.conflict(key, text.map((side) => [indent + side]));
    return own + this.children(key, versions, indent);
  }

  private conflict(what: string, [ours, theirs]: string[][]): string {
    if (this.rules.resolve) return ["", ...this.rules.resolve(ours!, theirs!)].join("\n");
    this.conflicts.push(what);
    return ["", "<<<<<<< ours", ...ours!, "=======", ...theirs!, ">>>>>>> theirs"].join("\n");
  }
}

/** The lead and indentation of a line that now stands under `above`, from the side that changed them. */
function layoutOf(
  versions: (TreeNode | undefined)[],
  fallback: TreeNode,
  above: string,
): [lead: string, indent: string] {
  const [base, ours, theirs] = versions;
  const untouched = ours?.lead === base?.lead && ours?.indent === base?.indent;
  const { lead, indent, parent } = (untouched ? theirs ?? ours : ours ?? theirs) ?? fallback;
  const step = indent.startsWith(parent!.indent) ? indent.slice(parent!.indent.length) : "  ";
  return [lead || "\n", above === parent!.indent ? indent : above + step];
}

/** A pair of lists stands for lines that both sides rewrote. */
function mergeTokens(sides: Three<string[]>): (string | string[][])[] {
  // The diff is quadratic, and most of a long file is untouched at both ends.
  const shortest = Math.min(...sides.map(({ length }) => length));
  const agree = (at: number) => sides.every((side) => side.at(at) === sides[0].at(at));
  let [start, end] = [0, 0];
  while (start < shortest && agree(start)) start++;
  while (start + end < shortest && agree(-1 - end)) end++;
  const [base, ours, theirs] = sides.map((side) => side.slice(start, side.length - end)) as Three<string[]>;
  const middle = diff3Merge(ours, base, theirs).flatMap(({ ok, conflict }) =>
    conflict ? settle([conflict.o, conflict.a, conflict.b]) : ok ?? []
  );
  return [...sides[1].slice(0, start), ...middle, ...sides[1].slice(sides[1].length - end)];
}

/** What two sides added at one place. A section that one of them started must not swallow the other's lines. */
function joinAdditions(ours: string[], theirs: string[]): string[] {
  const split = (tokens: string[]): [before: string[], fromHeading: string[]] => {
    const heading = tokens.findIndex((token) => isProse(token) && /^#+\s/.test(token.slice(PROSE.length)));
    return heading === -1 ? [tokens, []] : [tokens.slice(0, heading), tokens.slice(heading)];
  };
  const [[ourLines, ourSections], [theirLines, theirSections]] = [split(ours), split(theirs)];
  return [...ourLines, ...theirLines, ...ourSections, ...theirSections];
}

/** Both sides changed the same stretch. That is a conflict only where they rewrote the same line of prose. */
function settle([base, ours, theirs]: Three<string[]>): (string | string[][])[] {
  if (base.length === ours.length && base.length === theirs.length) {
    const lines = base.map((line, index) => pick([line, ours[index]!, theirs[index]!]));
    if ([...base, ...ours, ...theirs].every(isProse) && !lines.includes(undefined)) return lines as string[];
  }
  const [inBase, inOurs, inTheirs] = [new Set(base), new Set(ours), new Set(theirs)];
  const added = (side: string[]) => side.filter((token) => isProse(token) && !inBase.has(token)).join("");
  const bothRemoved = base.some((token) => isProse(token) && !inOurs.has(token) && !inTheirs.has(token));
  const union = diffComm(ours, theirs).flatMap(({ common, buffer1 = [], buffer2 = [] }) =>
    common ?? joinAdditions(buffer1, buffer2)
  );
  if (bothRemoved && added(ours) && added(theirs) && added(ours) !== added(theirs)) {
    return [[ours.filter(isProse), theirs.filter(isProse)], ...union.filter((token) => !isProse(token))];
  }
  return union.filter((token) => !isProse(token) || !inBase.has(token) || (inOurs.has(token) && inTheirs.has(token)));
}
