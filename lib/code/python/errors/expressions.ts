// Parts of expressions that the grammar allows anywhere, and Python only in some places.

import { ancestor, type SyntaxNode } from "../../syntax.ts";
import { hasChild, type Rules } from "./rule.ts";

/** The grammar binds `*a` and `a := b` too tightly, so it may take them for the first operand of one of these. */
const OPERATION = /^(attribute|call|subscript|(binary|boolean|comparison)_operator|conditional_expression)$/;

const UNPACKS = /^(argument_list|list|set|subscript|type)$/;
const UNPACKS_WITH_COMMA = /^(tuple|expression_list|expression_statement|match_statement|with_item)$/;
/** Where `a := b` needs brackets around it. */
const REFUSES_WALRUS = new Set([
  ...["expression_statement", "return_statement", "assert_statement", "for_statement", "for_in_clause"],
  ...["assignment", "augmented_assignment", "keyword_argument", "default_parameter", "typed_default_parameter"],
  ...["type", "lambda"],
]);

export const EXPRESSION_RULES: Rules = {
  list_splat: (splat) => !mayUnpack(wholeExpression(splat).parent!),
  named_expression: (walrus) => REFUSES_WALRUS.has(wholeExpression(walrus).parent!.type),
  as_pattern: (node) => !isInHeaderOf(/^(with_statement|except_clause|case_clause)$/, node),
  splat_type: isMisplacedStar,
  constrained_type: (node) => !ancestor(node, ({ type }) => type === "type_parameter"),
  for_in_clause: (clause) => hasChild(clause, ","),
  ",": (comma) => /^[([{]$/.test(comma.parent!.children[0]!.type) && comma.parent!.children[1] === comma,
  await: (node) => node.children[1]?.type === "await",
  "<>": () => true,
};

/** The expression that starts with this operand. */
export function wholeExpression(operand: SyntaxNode): SyntaxNode {
  let node = operand;
  while (OPERATION.test(node.parent!.type) && node.parent!.children[0] === node) node = node.parent!;
  return node;
}

function mayUnpack(parent: SyntaxNode): boolean {
  const list = parent.type === "with_item" ? parent.parent! : parent;
  return UNPACKS.test(parent.type) || (UNPACKS_WITH_COMMA.test(parent.type) && hasChild(list, ","));
}

function isInHeaderOf(statement: RegExp, node: SyntaxNode): boolean {
  const nearest = ancestor(node, ({ type }) => statement.test(type) || type === "block");
  return nearest !== undefined && nearest.type !== "block";
}

/** A star may start an annotation only inside square brackets, or for `*args`. */
function isMisplacedStar(splat: SyntaxNode): boolean {
  const annotated = ancestor(splat, ({ type }) => !type.endsWith("type"))!;
  return annotated.type !== "type_parameter" && annotated.children[0]!.type !== "list_splat_pattern";
}
