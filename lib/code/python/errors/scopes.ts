// What may stand only in some functions or loops, and how names are declared.

import { ancestor, descendants, field, namedChildren, type Syntax, type SyntaxNode } from "../../syntax.ts";
import { pythonNames } from "../names.ts";
import { hasChild, type Rules } from "./rule.ts";

const SCOPE = /^(function_definition|class_definition|lambda)$/;
const COMPREHENSION = /_comprehension$|^generator_expression$/;

export const SCOPE_RULES: Rules = {
  await: needsAsyncFunction,
  async: needsAsyncFunction,
  yield: isMisplacedYield,
  return_statement: isMisplacedReturn,
  break_statement: isOutsideLoop,
  continue_statement: isOutsideLoop,
  global_statement: isWronglyDeclared,
  nonlocal_statement: isWronglyDeclared,
  named_expression: clashesWithComprehension,
  wildcard_import: (node) => scopeOf(node) !== undefined,
  future_import_statement: (node, { root }) =>
    node.parent !== root || root.children.some((it) => it.end <= node.start && it.type.endsWith("_definition")),
};

/** The function or class in whose body a node lies. */
function scopeOf(node: SyntaxNode): SyntaxNode | undefined {
  const isBody = (it: SyntaxNode): boolean => it.field === "body" && SCOPE.test(it.parent!.type);
  return (isBody(node) ? node : ancestor(node, isBody))?.parent;
}

/** The nodes of a function or class, without those of the scopes inside it. */
function ownNodes(scope: SyntaxNode): SyntaxNode[] {
  return descendants(scope, ({ type }) => SCOPE.test(type) || COMPREHENSION.test(type));
}

function isAsync(scope: SyntaxNode): boolean {
  return scope.children[0]!.type === "async";
}

/** Notebooks may await at the top level, and a generator expression may anywhere. */
function needsAsyncFunction(keyword: SyntaxNode): boolean {
  if (keyword.named || keyword.parent!.type === "function_definition") return false;
  if (ancestor(keyword, ({ type }) => type === "generator_expression")) return false;
  const scope = scopeOf(keyword);
  return scope !== undefined && !isAsync(scope);
}

function isMisplacedYield(node: SyntaxNode): boolean {
  if (!node.named) return false;
  const scope = scopeOf(node);
  if (!scope || scope.type === "class_definition" || (isAsync(scope) && hasChild(node, "from"))) return true;
  const comprehension = ancestor(node, ({ type }) => COMPREHENSION.test(type));
  if (!comprehension || comprehension.start < scope.start) return false;
  // Only the first iterable is evaluated outside the comprehension.
  const firstLoop = comprehension.children.find(({ type }) => type === "for_in_clause");
  return !ancestor(node, (above) => above === firstLoop);
}

function isMisplacedReturn(statement: SyntaxNode): boolean {
  const scope = scopeOf(statement);
  if (scope?.type !== "function_definition" || leavesGroupHandler(statement, scope)) return true;
  const givesValue = statement.children.length > 1;
  return givesValue && isAsync(scope) && ownNodes(scope).some(({ type }) => type === "yield");
}

function isOutsideLoop(jump: SyntaxNode): boolean {
  const isLoopBody = (it: SyntaxNode): boolean =>
    it.field === "body" && /^(for|while)_statement$/.test(it.parent!.type);
  const nearest = ancestor(jump, (it) => isLoopBody(it) || SCOPE.test(it.type));
  return !nearest || !isLoopBody(nearest) || leavesGroupHandler(jump, nearest);
}

/** Nothing may jump out of an `except*` block. */
function leavesGroupHandler(jump: SyntaxNode, target: SyntaxNode): boolean {
  return ancestor(jump, (it) => it === target || (it.type === "except_clause" && hasChild(it, "*"))) !== target;
}

/** A name must be declared before its function mentions it, and a `nonlocal` one must be in a function around. */
function isWronglyDeclared(statement: SyntaxNode, syntax: Syntax): boolean {
  const scope = scopeOf(statement);
  if (!scope) return statement.type === "nonlocal_statement";
  const clashing = ownNodes(scope).filter((node) => clashesWithDeclaration(node, statement, scope));
  let outermost = scope;
  for (let around = scopeOf(scope); around; around = scopeOf(around)) outermost = around;
  return namedChildren(statement).some((declared) => {
    const isSame = (node: SyntaxNode): boolean =>
      node.type === "identifier" && syntax.textOf(node) === syntax.textOf(declared);
    if (clashing.some(isSame)) return true;
    if (statement.type === "global_statement") return false;
    return outermost === scope || !descendants(outermost, (node) => node === scope).some(isSame);
  });
}

/** Whether the statement could not declare this name: it is a parameter, is annotated, or comes first. */
function clashesWithDeclaration(name: SyntaxNode, statement: SyntaxNode, scope: SyntaxNode): boolean {
  if (name.type !== "identifier") return false;
  const role = pythonNames.roleOf(name);
  if (name.start < field(scope, "body")!.start) return role === "binds";
  if (name.start > statement.start) return name.field === "left" && field(name.parent, "type") !== undefined;
  const isVariable = role !== "labels" && name.field !== "attribute";
  return isVariable && !/^(dotted_name|aliased_import|(global|nonlocal)_statement)$/.test(name.parent!.type);
}

/** In a comprehension, `:=` cannot be in an iterable, assign to a loop's variable, or assign in a class. */
function clashesWithComprehension(walrus: SyntaxNode, syntax: Syntax): boolean {
  const name = syntax.textOf(field(walrus, "name"));
  const isSame = (node: SyntaxNode): boolean =>
    node.type === "identifier" && syntax.textOf(node) === name && pythonNames.roleOf(node) === "binds";
  const scope = scopeOf(walrus);
  for (let above = walrus.parent; above && above !== scope; above = above.parent) {
    if (above.type === "for_in_clause") return true;
    if (!COMPREHENSION.test(above.type)) continue;
    const loops = above.children.filter(({ type }) => type === "for_in_clause");
    if (scope?.type === "class_definition" || loops.some((loop) => ownNodes(loop).some(isSame))) return true;
  }
  return false;
}
