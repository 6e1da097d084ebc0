import { asWritten, group, type Piece, unquoted, withLineFeeds, withoutTrailingComma } from "../dialect.ts";
import { descendants, field, namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";

/** Words after which a line break ends the statement, where the grammar may read on. */
const ENDED_BY_LINE_BREAK = new Set(["return", "throw", "yield", "break", "continue", "async"]);
const STATEMENT_LISTS = new Set(["program", "statement_block", "switch_case", "switch_default"]);
const ACCESSES = new Set(["member_expression", "subscript_expression", "call_expression", "non_null_expression"]);
/** The grammar's precedence for these is not exactly TypeScript's, so brackets between one and an operator count. */
const LOOSELY_PARSED = /^((as|satisfies|non_null)_expression|type_assertion)$/;
const OPERATORS =
  /^((binary|ternary|unary|update|await|yield|new|as|satisfies|\w*assignment)_expression|arrow_function)$/;

export function canonicalJavaScript(node: SyntaxNode, syntax: Syntax): Piece[] {
  if (!node.named) return tokenPieces(node, syntax);
  switch (node.type) {
    case "empty_statement":
      return STATEMENT_LISTS.has(node.parent!.type) ? [] : [node.type];
    case "hash_bang_line":
      // The grammar takes a Windows line end for part of it.
      return [syntax.textOf(node).replace(/\r$/, "")];
    case "number":
      return [{ literal: numberValue(syntax.textOf(node)) }];
    case "true":
    case "false":
    case "null":
      return [{ literal: node.type }];
    case "unary_expression":
      if (node.children[0]!.type === "-" && node.children[1]!.type === "number") {
        return [{ literal: `-${numberValue(syntax.textOf(node.children[1]))}` }];
      }
      break;
    case "string":
      return stringPieces(node, syntax);
    case "template_string":
      return templatePieces(node, syntax);
    case "regex":
      return group(node.type, [{ literal: syntax.textOf(node) }]);
    case "parenthesized_expression":
    case "parenthesized_type":
      if (!bracketsMatter(node)) return namedChildren(node);
      break;
    case "arguments":
      // `new Map()` is the same as `new Map`.
      if (node.parent!.type === "new_expression" && node.children.length === 2) return [];
      break;
    case "formal_parameters":
      // `(x) => …` is the same as `x => …`.
      if (node.parent!.type === "arrow_function" && namedChildren(node).length === 1) {
        const only = syntax.textOf(namedChildren(node)[0]);
        if (/^[\w$]+$/.test(only)) return [only];
      }
      break;
    case "union_type":
    case "intersection_type":
      // Formatters put an operator before the first member too.
      return namedChildren(node).length === 1 ? namedChildren(node) : group(node.type, node.children);
    case "object_type":
    case "interface_body":
    case "program":
      return group(node.type, namedChildren(node));
    case "jsx_element":
      return jsxPieces(node, syntax);
  }
  return asWritten(node, syntax, withoutTrailingComma(node.children));
}

function tokenPieces(token: SyntaxNode, syntax: Syntax): Piece[] {
  const { type, children } = token.parent!;
  // The tree already says where each statement ends.
  if (token.type === ";" && type !== "for_statement") return [];
  if (ENDED_BY_LINE_BREAK.has(token.type)) {
    const next = children[children.indexOf(token) + 1];
    const isCutOff = next && next.type !== ";" && /[\n\u2028\u2029]/.test(syntax.text.slice(token.end, next.start));
    if (isCutOff) return [token.type, "line break"];
  }
  return [syntax.textOf(token)];
}

/** Whether the code could mean something else without these brackets, though its tree would be the same. */
function bracketsMatter(brackets: SyntaxNode): boolean {
  const outer = brackets.parent!.type;
  let inner = brackets;
  while (inner.type === "parenthesized_expression") inner = inner.children[1]!;
  // ("use strict") is no directive.
  if (outer === "expression_statement") return inner.type === "string";
  const isOperand = ACCESSES.has(outer) || outer === "new_expression";
  // (a?.b).c throws where a?.b.c does not.
  if (isOperand && descendants(inner).some((node) => node.type === "optional_chain" || node.type === "?.")) return true;
  // The grammar may take a second `<` for the start of type arguments.
  const isLoose = LOOSELY_PARSED.test(inner.type) ||
    (field(inner, "operator")?.type === "<" && isComparison(brackets.parent!));
  if (LOOSELY_PARSED.test(outer)) return isLoose || OPERATORS.test(inner.type);
  return isLoose && OPERATORS.test(outer);
}

function isComparison(node: SyntaxNode): boolean {
  return /^([<>]=?|in|instanceof)$/.test(field(node, "operator")?.type ?? "");
}

function numberValue(source: string): string {
  const digits = source.toLowerCase().replaceAll("_", "");
  // A leading zero means octal, and a BigInt has more digits than a number can hold.
  return /^0\d|n$/.test(digits) ? digits : String(Number(digits));
}

function stringPieces(node: SyntaxNode, syntax: Syntax): Piece[] {
  const content = withLineFeeds(syntax.textOf(node).slice(1, -1));
  const isKey = node.field === "key" || (node.field === "name" && node.parent!.type === "property_signature");
  if (isKey && /^[a-z_$][\w$]*$/i.test(content)) return [content];
  // A backslash in a JSX attribute is just a backslash.
  return group("string", [{ literal: node.parent!.type === "jsx_attribute" ? content : unquoted(content) }]);
}

function templatePieces(node: SyntaxNode, syntax: Syntax): Piece[] {
  const pieces: Piece[] = [];
  let from = node.start;
  for (const child of node.children.filter((child) => child.type === "template_substitution")) {
    pieces.push({ literal: withLineFeeds(syntax.text.slice(from, child.start)) }, child);
    from = child.end;
  }
  return group(node.type, [...pieces, { literal: withLineFeeds(syntax.text.slice(from, node.end)) }]);
}

/** Text between tags keeps its spaces, except those around a line break; `{" "}` is how formatters keep one there. */
function jsxPieces(node: SyntaxNode, syntax: Syntax): Piece[] {
  const pieces: Piece[] = [];
  let from = node.start;
  let text = "";
  for (const child of node.children) {
    if (child.type === "jsx_text" || child.type === "html_character_reference") continue;
    text += syntax.text.slice(from, child.start).split(/(?<![ \t])[ \t]*\r?\n[ \t\r\n]*/).filter(Boolean).join(" ");
    from = child.end;
    if (/^\{(" "|' ')\}$/.test(syntax.textOf(child))) {
      text += " ";
    } else {
      pieces.push({ literal: text }, child);
      text = "";
    }
  }
  return group(node.type, pieces);
}
