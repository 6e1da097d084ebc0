// Line breaks and indentation.

import { namedChildren, type Syntax, type SyntaxNode } from "../../syntax.ts";
import type { Rules } from "./rule.ts";

const OPENING_BRACKET = /^[([{]$/;
const CLOSING_BRACKET = /^[)\]}]$/;
const CLAUSE = /^(elif|else|except|finally)_clause$/;

export const LINE_RULES: Rules = {
  module: (module, syntax) => !areIndentedBy("", namedChildren(module), syntax) || breaksStatement(syntax),
  block: isWronglyIndented,
  decorated_definition: (node, syntax) => !areIndentedBy(syntax.textBefore(node), node.children, syntax),
  elif_clause: isOutOfLine,
  else_clause: isOutOfLine,
  except_clause: isOutOfLine,
  finally_clause: isOutOfLine,
};

function startsLine(node: SyntaxNode, syntax: Syntax): boolean {
  return syntax.textBefore(node).trim() === "";
}

function areIndentedBy(indent: string, statements: SyntaxNode[], syntax: Syntax): boolean {
  return statements.every((statement) => !startsLine(statement, syntax) || syntax.textBefore(statement) === indent);
}

function isWronglyIndented(block: SyntaxNode, syntax: Syntax): boolean {
  const statements = namedChildren(block);
  const [first] = statements;
  if (!first) return true;
  // A block that starts after its colon also ends on that line.
  if (!startsLine(first, syntax)) return statements.some((statement) => startsLine(statement, syntax));
  return !areIndentedBy(syntax.textBefore(first), statements, syntax);
}

function isOutOfLine(clause: SyntaxNode, syntax: Syntax): boolean {
  return syntax.textBefore(clause) !== syntax.textBefore(clause.parent!);
}

/** Whether a statement goes on in the next line, with no bracket or backslash to allow that. */
function breaksStatement(syntax: Syntax): boolean {
  let openBrackets = 0;
  let lastEnd = 0;
  for (const node of syntax.nodes) {
    const isToken = node.type === "string" || node.children.length === 0;
    // The second test passes over the nodes inside a string.
    if (!isToken || node.start < lastEnd) continue;
    const gap = openBrackets === 0 && node.start > lastEnd ? syntax.text.slice(lastEnd, node.start) : "";
    if (/#|(?<!\\\r?)\n/.test(gap) && !startsStatement(node)) return true;
    if (OPENING_BRACKET.test(node.type)) openBrackets++;
    else if (CLOSING_BRACKET.test(node.type)) openBrackets--;
    lastEnd = node.end;
  }
  return false;
}

/** A clause such as `else:` counts as a statement here, and so does a decorator. */
function startsStatement(token: SyntaxNode): boolean {
  for (let node = token; node.parent; node = node.parent) {
    if (CLAUSE.test(node.type) || /^(module|block|decorated_definition)$/.test(node.parent.type)) return true;
    if (node.parent.children[0] !== node) return false;
  }
  return true;
}
