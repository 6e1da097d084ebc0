import type { Family } from "./language.ts";

/** A syntax tree in plain objects, without comments. Offsets count UTF-16 code units of `Syntax.text`. */
export interface SyntaxNode {
  type: string;
  /** Its role in the parent, such as "body". */
  field: string | undefined;
  /** False for keywords and punctuation. */
  named: boolean;
  start: number;
  end: number;
  parent: SyntaxNode | undefined;
  children: SyntaxNode[];
}

/** One parsed file. */
export class Syntax {
  readonly #lineStarts = [0];

  /** `nodes` lists the whole tree in source order, parents first. */
  constructor(readonly family: Family, readonly text: string, readonly nodes: SyntaxNode[]) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.#lineStarts.push(at + 1);
  }

  get root(): SyntaxNode {
    return this.nodes[0]!;
  }

  textOf(node: SyntaxNode | undefined): string {
    return node ? this.text.slice(node.start, node.end) : "";
  }

  /** The line, counted from 1, that holds this offset. */
  lineAt(offset: number): number {
    let low = 0;
    let high = this.#lineStarts.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.#lineStarts[middle]! <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  /** The text between the start of a node's line and the node. */
  textBefore(node: SyntaxNode): string {
    return this.text.slice(this.#lineStarts[this.lineAt(node.start) - 1], node.start);
  }
}

export function field(node: SyntaxNode | undefined, name: string): SyntaxNode | undefined {
  return node?.children.find((child) => child.field === name);
}

export function namedChildren(node: SyntaxNode | undefined): SyntaxNode[] {
  return node?.children.filter((child) => child.named) ?? [];
}

/** Every node below `node`, in source order. The walk lists, but does not enter, those that `isOpaque` picks. */
export function descendants(node: SyntaxNode, isOpaque?: (node: SyntaxNode) => boolean): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  const visit = (child: SyntaxNode): void => {
    found.push(child);
    if (!isOpaque?.(child)) child.children.forEach(visit);
  };
  node.children.forEach(visit);
  return found;
}

/** The nearest node above `node` that `test` picks. */
export function ancestor(node: SyntaxNode, test: (node: SyntaxNode) => boolean): SyntaxNode | undefined {
  let above = node.parent;
  while (above && !test(above)) above = above.parent;
  return above;
}
