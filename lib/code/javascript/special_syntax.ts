// Syntax that an older Node refuses, or every Node, or a transpiler that is not set up for it. A run cannot be excused
// from an edit that brings such syntax in.

import { ancestor, field, type Syntax, type SyntaxNode } from "../syntax.ts";

/** Node only strips types. These have to be turned into other code. */
const TRANSPILED_NODE = /^(jsx_\w+|decorator|enum_declaration|internal_module|type_assertion|import_alias|accessor)$/;
const OPTIONAL_NODE = /^(jsx(?=_)|decorator$|accessor$)/;
const PARAMETER = /^(required|optional)_parameter$/;
const PROPERTY_MODIFIER = /^(accessibility_modifier|override_modifier|readonly)$/;

/** The oldest Node that compiles the file, such as 24. It is 0 if the file has no new syntax. */
export function oldestNode(syntax: Syntax): number {
  return syntax.nodes.reduce((oldest, node) => Math.max(oldest, versionNeededBy(node, syntax)), 0);
}

function versionNeededBy(node: SyntaxNode, syntax: Syntax): number {
  if (node.type === "using") return 24;
  if (node.type !== "regex") return 0;
  if (hasNewGroups(syntax.textOf(field(node, "pattern")))) return 23;
  return syntax.textOf(field(node, "flags")).includes("v") ? 20 : 0;
}

/** A group with flags of its own, as in `(?i:a)`, or two groups with one name. */
function hasNewGroups(pattern: string): boolean {
  const withoutEscapesAndClasses = pattern.replace(/\\./g, "").replace(/\[.*?\]/g, "");
  const names = withoutEscapesAndClasses.match(/\(\?<[^=!][^>]*>/g) ?? [];
  return /\(\?[ims-]+:/.test(withoutEscapesAndClasses) || new Set(names).size < names.length;
}

/** Whether the file has JSX, a decorator, or TypeScript that is more than types, such as an enum. */
export function needsTranspiler(syntax: Syntax): boolean {
  const declaresProperty = ({ type, parent }: SyntaxNode): boolean =>
    PROPERTY_MODIFIER.test(type) && PARAMETER.test(parent!.type);
  const isOnlyDeclared = (node: SyntaxNode): boolean => !!ancestor(node, ({ type }) => type === "ambient_declaration");
  return syntax.nodes.some((node) =>
    (TRANSPILED_NODE.test(node.type) || declaresProperty(node)) && !isOnlyDeclared(node)
  );
}

/** The kinds of syntax in the file that a transpiler takes only with the right settings. JSX also adds an import. */
export function optionalSyntax(syntax: Syntax): string[] {
  const kinds = new Set(syntax.nodes.flatMap(({ type }) => OPTIONAL_NODE.exec(type)?.[0] ?? []));
  const node = oldestNode(syntax);
  if (node > 0) kinds.add(`Node ${node}`);
  return [...kinds].sort();
}
