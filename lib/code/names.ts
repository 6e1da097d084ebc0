import type { Syntax, SyntaxNode } from "./syntax.ts";

export interface Import {
  /** As written: `..pkg.judge` or `./judge.js`. Empty for an alias within the file, as `export { a as b }` makes. */
  module: string;
  /** The name that it binds: "*" for every name, and none for an import that only loads the module. */
  local?: string;
  /** The name within the module; none for the module itself. */
  member?: string;
}

/** What the outline must know about one language. */
export interface Names {
  /** The type of the node for `object.member`, and the field of that node which holds the member. */
  access: { type: string; member: string };
  importsAt(node: SyntaxNode, syntax: Syntax): Import[];
  /** The name that this node assigns to, if it is a plain assignment. */
  assignedBy(node: SyntaxNode): SyntaxNode | undefined;
  /** Whether an identifier introduces a name, labels something, or uses a name. */
  roleOf(identifier: SyntaxNode): "binds" | "labels" | "uses";
}
