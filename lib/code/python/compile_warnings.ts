// What Python warns of as it compiles a file. Where warnings are errors, any of these stops the whole file from loading.

import { ancestor, field, namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";
import { hasEscape, isBytes } from "./errors/literals.ts";
import type { Rules } from "./errors/rule.ts";

/** An escape that means nothing, as in "\d" or before an f-string's field, or an octal one that is over 255. */
const UNKNOWN_IN_TEXT = /\\([^\r\n'"abfnrtvx0-7NuU]|[4-7][0-7]{2}|$)/;
const UNKNOWN_IN_BYTES = /\\([^\r\n'"abfnrtvx0-7]|[4-7][0-7]{2})/;

const NUMBER = /^(integer|float)$/;
const CONSTANT = /^(integer|float|string|concatenated_string|tuple)$/;
const SEQUENCE = /^(string|concatenated_string|tuple|list|list_comprehension)$/;
const NOT_SUBSCRIPTABLE = /^(integer|float|true|false|none|set|set_comprehension|generator_expression)$/;
const MAPPING = /^dictionary(_comprehension)?$/;
const LOOP = /^(for|while)_statement$/;

const WARNING_RULES: Rules = {
  string: (string, syntax) => hasEscape(string, syntax, isBytes(string, syntax) ? UNKNOWN_IN_BYTES : UNKNOWN_IN_TEXT),
  is: comparesWithConstant,
  "is not": comparesWithConstant,
  assert_statement: (statement) => namedChildren(statement)[0]?.type === "tuple",
  // The next two are usually a missing comma.
  call: (call) => [SEQUENCE, MAPPING, NOT_SUBSCRIPTABLE].some((literal) => isLiteral(field(call, "function"), literal)),
  subscript: hasImpossibleIndex,
  integer: touchesKeyword,
  float: touchesKeyword,
  return_statement: leavesFinally,
  break_statement: leavesFinally,
  continue_statement: leavesFinally,
};

/** Whether any Python from 3.9 on would warn of the file. */
export function hasCompileWarning(syntax: Syntax): boolean {
  return syntax.nodes.some((node) =>
    Object.hasOwn(WARNING_RULES, node.type) && WARNING_RULES[node.type]!(node, syntax)
  );
}

function isLiteral(node: SyntaxNode | undefined, types: RegExp): boolean {
  if (node?.type === "parenthesized_expression") return isLiteral(namedChildren(node)[0], types);
  if (node?.type === "unary_operator") return types.test("integer") && isLiteral(field(node, "argument"), NUMBER);
  return !!node && types.test(node.type);
}

function comparesWithConstant(operator: SyntaxNode): boolean {
  const { children } = operator.parent!;
  const at = children.indexOf(operator);
  return isLiteral(children[at - 1], CONSTANT) || isLiteral(children[at + 1], CONSTANT);
}

function hasImpossibleIndex(subscript: SyntaxNode): boolean {
  const [value, index, ...more] = namedChildren(subscript);
  if (isLiteral(value, NOT_SUBSCRIPTABLE)) return true;
  return isLiteral(value, SEQUENCE) && (more.length > 0 || isLiteral(index, SEQUENCE) || index?.type === "float");
}

/** As in `1if a else 2`. */
function touchesKeyword(number: SyntaxNode, syntax: Syntax): boolean {
  return /[a-z]/.test(syntax.text[number.end] ?? "");
}

function leavesFinally(statement: SyntaxNode): boolean {
  const endsSearch = ({ type }: SyntaxNode): boolean =>
    /^(finally_clause|function_definition)$/.test(type) || (statement.type !== "return_statement" && LOOP.test(type));
  return ancestor(statement, endsSearch)?.type === "finally_clause";
}
