import type { Names } from "./names.ts";
import type { Syntax, SyntaxNode } from "./syntax.ts";
import type { UsageRules } from "./usage/rules.ts";

/** A piece of a node's canonical form: fixed text, a literal constant, or a node to expand in turn. */
export type Piece = string | { literal: string } | { docstring: string } | SyntaxNode;

/** A function that is hashed apart from the code around it. */
export interface FunctionSite {
  name: string;
  /** The whole definition, decorators included. */
  whole: SyntaxNode;
  body: SyntaxNode;
  /** What the body decides even if it never runs, such as being a generator. Hashed with the code around it. */
  traits: string;
  /** As `traits`, without a docstring that is prose. */
  codeTraits: string;
}

/** What hashing and the call graph must know about one family of languages. */
export interface Dialect {
  names: Names;
  oldestVersion(syntax: Syntax): number;
  needsTranspiler?(syntax: Syntax): boolean;
  optionalSyntax?(syntax: Syntax): string[];
  hasCompileWarning?(syntax: Syntax): boolean;
  /** Comments that change how the file runs. */
  pragmas(syntax: Syntax): string[];
  /** Hashes of what only some tools obey, by the names of their units. */
  directives?(syntax: Syntax): Record<string, string>;
  functionAt(node: SyntaxNode, syntax: Syntax): FunctionSite | undefined;
  /** The name of a class or object, which prefixes the names of the functions inside it. */
  scopeName(node: SyntaxNode, syntax: Syntax): string | undefined;
  /** The node without its formatting. Two nodes that may behave differently never get the same pieces. */
  canonical(node: SyntaxNode, syntax: Syntax): Piece[];
  /** Whether the file hands functions to a compiler or another process, so that they take effect without being executed. */
  shipsCode(syntax: Syntax): boolean;
  usageRules(syntax: Syntax): UsageRules;
}

/** The canonical form of a node that formatters leave alone: its text, or its type around its children. */
export function asWritten(node: SyntaxNode, syntax: Syntax, children: Piece[] = node.children): Piece[] {
  return node.children.length === 0 ? [syntax.textOf(node)] : group(node.type, children);
}

export function group(type: string, pieces: Piece[]): Piece[] {
  return [`<${type}`, ...pieces, ">"];
}

/** Drops a comma that follows the last element. In `[a, ,]` the last comma follows a hole, and stays. */
export function withoutTrailingComma(children: SyntaxNode[]): SyntaxNode[] {
  const last = children.findLastIndex((child) => child.named);
  const rest = children.slice(last + 1).filter((child) => child.type === ",");
  return last >= 0 && rest.length === 1 ? children.filter((child) => child !== rest[0]) : children;
}

/** The inside of a quoted string, with the same spelling whichever quotes surround it. */
export function unquoted(content: string): string {
  return content.replace(/\\[^]/g, (escape) => escape === "\\'" || escape === '\\"' ? escape[1]! : escape);
}

/** Interpreters read a CRLF inside a string literal as one line feed. */
export function withLineFeeds(text: string): string {
  return text.replaceAll("\r\n", "\n");
}
