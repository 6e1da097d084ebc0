// Syntax that an older Python refuses. A run on that version cannot be excused from an edit that brings it in.

import { descendants, field, type Syntax, type SyntaxNode } from "../syntax.ts";
import { wholeExpression } from "./errors/expressions.ts";
import { startOf } from "./errors/literals.ts";
import { hasChild } from "./errors/rule.ts";

/** The oldest Python 3 that compiles the file, such as 12 for 3.12. It is 0 if the file has no new syntax. */
export function oldestPython(syntax: Syntax): number {
  return syntax.nodes.reduce((oldest, node) => Math.max(oldest, versionNeededBy(node, syntax)), 0);
}

function versionNeededBy(node: SyntaxNode, syntax: Syntax): number {
  switch (node.type) {
    case "match_statement":
      return 10;
    case "splat_type":
      return 11;
    case "list_splat":
      return /^(subscript|type)$/.test(wholeExpression(node).parent!.type) ? 11 : 0;
    case "except_clause":
      if (hasChild(node, ",")) return 14;
      return hasChild(node, "*") ? 11 : 0;
    case "type_parameter":
      return node.field === "type_parameters" ? 12 : 0;
    case "type_alias_statement":
      // The grammar also takes `type(a).b = 1` for one.
      return syntax.textOf(field(node, "left")).startsWith("(") ? 0 : 12;
    case "string":
      if (/t/i.test(startOf(node, syntax))) return 14;
      return hasFreeFormFields(node, syntax) ? 12 : 0;
    default:
      return 0;
  }
}

/** Before 3.12 an f-string was first read as a plain string, so its fields could not hold its own quote, for one. */
function hasFreeFormFields(string: SyntaxNode, syntax: Syntax): boolean {
  const quote = startOf(string, syntax).replace(/^\w+/, "");
  return string.children.filter(({ type }) => type === "interpolation").some((interpolation) => {
    const text = syntax.textOf(interpolation);
    if (text.includes(quote) || (quote.length === 1 && /(?<!\\\r?)\n/.test(text))) return true;
    const expression = syntax.textOf(field(interpolation, "expression"));
    const strings = descendants(interpolation).filter(({ type }) => /^(string_content|format_specifier)$/.test(type));
    const hasComment = text.includes("#") && !strings.some((inner) => syntax.textOf(inner).includes("#"));
    return expression.includes("\\") || hasComment;
  });
}
