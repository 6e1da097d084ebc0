import type { Syntax, SyntaxNode } from "../../syntax.ts";

/** True if Python refuses the node. */
export type Rule = (node: SyntaxNode, syntax: Syntax) => boolean;

/** By the type of node that each looks at. */
export type Rules = Record<string, Rule>;

export function hasChild(node: SyntaxNode, type: string): boolean {
  return node.children.some((child) => child.type === type);
}

export function hasRepeats(texts: string[]): boolean {
  return new Set(texts).size < texts.length;
}
