// The forms of statements: what can be assigned to or deleted, and which clauses a `try` has.

import { field, namedChildren, type SyntaxNode } from "../../syntax.ts";
import { hasChild, type Rules } from "./rule.ts";

const SINGLE_TARGET = /^(identifier|attribute|subscript)$/;
const TARGET_LIST = /^(tuple|list|expression_list|parenthesized_expression)$/;

export const STATEMENT_RULES: Rules = {
  assignment: (node) => field(node, "type") !== undefined && !hasOneTarget(node),
  augmented_assignment: (node) => !hasOneTarget(node),
  pattern_list: hasSeveralStars,
  tuple_pattern: hasSeveralStars,
  list_pattern: hasSeveralStars,
  list_splat_pattern: (star) => star.field === "left",
  delete_statement: (statement) => !namedChildren(statement).every((target) => isTarget(target, false)),
  as_pattern_target: isWrongAlias,
  try_statement: hasWrongHandlers,
  raise_statement: (statement) => hasChild(statement, "expression_list") || statement.children[1]?.type === "from",
  assert_statement: (statement) => namedChildren(statement).length > 2,
  import_from_statement: ({ children }) => children.at(-1)!.type === ",",
  import_statement: ({ children }) => children.at(-1)!.type === ",",
  with_clause: ({ children }) => children.at(-1)!.type === ",",
  // Of Python 2's statements, only `print >>file, text` is also an expression.
  exec_statement: () => true,
  print_statement: (statement) => !hasChild(statement, "chevron"),
};

/** An annotated or augmented assignment cannot unpack, or be part of a chain such as `a = b = 1`. */
function hasOneTarget(assignment: SyntaxNode): boolean {
  const isChained = [assignment.parent, field(assignment, "right")].some((node) => node?.type.endsWith("assignment"));
  let target = field(assignment, "left")!;
  while (target.type === "tuple_pattern" && target.children.length === 3) target = target.children[1]!;
  return !isChained && SINGLE_TARGET.test(target.type);
}

function hasSeveralStars(list: SyntaxNode): boolean {
  return list.children.filter(({ type }) => type === "list_splat_pattern").length > 1;
}

function isTarget(node: SyntaxNode, mayUnpack: boolean): boolean {
  const hasParts = TARGET_LIST.test(node.type) || (mayUnpack && node.type === "list_splat");
  return hasParts ? namedChildren(node).every((part) => isTarget(part, mayUnpack)) : SINGLE_TARGET.test(node.type);
}

/** `with` can assign to any target, and `except` only to a name. */
function isWrongAlias(alias: SyntaxNode): boolean {
  const [target] = alias.children;
  if (!target) return false;
  return alias.parent!.parent!.type === "except_clause" ? target.type !== "identifier" : !isTarget(target, true);
}

function hasWrongHandlers(statement: SyntaxNode): boolean {
  const clauses = statement.children.filter(({ type }) => type.endsWith("_clause"));
  const handlers = clauses.filter(({ type }) => type === "except_clause");
  if (handlers.length === 0) return clauses[0]?.type !== "finally_clause";
  const catchesAll = (handler: SyntaxNode): boolean => !field(handler, "value");
  if (handlers.some((handler) => hasChild(handler, ",") && hasChild(handler, "as_pattern"))) return true;
  const forGroups = handlers.filter((handler) => hasChild(handler, "*"));
  if (forGroups.length > 0) return forGroups.length < handlers.length || forGroups.some(catchesAll);
  return handlers.slice(0, -1).some(catchesAll);
}
