import { asWritten, group, type Piece, unquoted, withLineFeeds, withoutTrailingComma } from "../dialect.ts";
import { namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";
import { docstringOwner, isInertDocstring } from "./docstrings.ts";

/** Where a comma after a single element means nothing. Elsewhere it makes a tuple, as in `x[a,]`. */
const PLAIN_LISTS = new Set(["argument_list", "parameters", "lambda_parameters", "list", "set", "dictionary"]);
const TUPLES = new Set(["tuple", "expression_list", "tuple_pattern", "pattern_list"]);
const OPTIONALLY_BRACKETED = new Set(["import_from_statement", "future_import_statement", "with_clause"]);
const OPERATORS = /_operator$|^(await|lambda|conditional_expression|named_expression|list_splat|as_pattern)$/;
/** The grammar's precedence for these is not exactly Python's, so brackets between one and an operator count. */
const LOOSELY_PARSED = /^(await|lambda|named_expression|list_splat|as_pattern)$/;

export function canonicalPython(node: SyntaxNode, syntax: Syntax): Piece[] {
  switch (node.type) {
    case ";":
      return [];
    case "integer":
    case "float":
      return [{ literal: numberValue(node, syntax) }];
    case "true":
    case "false":
    case "none":
      return [{ literal: node.type }];
    case "unary_operator":
      if (/^[-+][\d.]+(e[-+]?\d+)?$/i.test(syntax.textOf(node))) {
        return [{ literal: node.children[0]!.type + numberValue(node.children[1]!, syntax) }];
      }
      break;
    case "string":
      return stringPieces(node, syntax);
    case "interpolation":
      // f"{x = }" prints its own source, spaces and all.
      if (node.children.some((child) => child.type === "=")) return [syntax.textOf(node)];
      break;
    case "format_specifier":
      return [syntax.textOf(node)];
    case "expression_statement":
      if (docstringOwner(node, syntax)) return docstringPieces(node, syntax);
      break;
    case "parenthesized_expression":
      if (!bracketsMatter(node)) return namedChildren(node);
      break;
    case "argument_list":
      // `class A():` is the same as `class A:`.
      if (node.field === "superclasses" && node.children.length === 2) return [];
      break;
    case "module":
    case "block":
      return group(node.type, node.children);
  }
  if (node.children.length === 0) return asWritten(node, syntax);
  const commas = node.children.filter((child) => child.type === ",").length;
  if (TUPLES.has(node.type)) {
    // The grammar reads the target in `(a) = 1` as a tuple, and Python does not.
    const isBracketedName = node.type === "tuple_pattern" && commas === 0 && node.children.length === 3;
    return isBracketedName ? namedChildren(node) : group("tuple", namedChildren(node));
  }
  if (OPTIONALLY_BRACKETED.has(node.type)) return group(node.type, namedChildren(node));
  const spareComma = commas > 1 || PLAIN_LISTS.has(node.type);
  return group(node.type, spareComma ? withoutTrailingComma(node.children) : node.children);
}

/** Whether the code could mean something else without these brackets, though its tree would be the same. */
function bracketsMatter(brackets: SyntaxNode): boolean {
  let inner = brackets;
  while (inner.type === "parenthesized_expression") inner = inner.children[1]!;
  const outer = brackets.parent!.type;
  const types = [inner.type, outer];
  // The grammar binds `^` tighter than `&`.
  if (types.every((type) => type === "binary_operator")) return true;
  return types.every((type) => OPERATORS.test(type)) && types.some((type) => LOOSELY_PARSED.test(type));
}

function numberValue(node: SyntaxNode, syntax: Syntax): string {
  const digits = syntax.textOf(node).toLowerCase().replaceAll("_", "");
  return node.type === "float" && !digits.endsWith("j") ? `${Number(digits)}f` : digits;
}

function stringPieces(node: SyntaxNode, syntax: Syntax): Piece[] {
  const opening = node.children[0]!;
  const closing = node.children.at(-1)!;
  const prefix = [...syntax.textOf(opening).toLowerCase().replace(/[u'"]/g, "")].sort().join("");
  const literal = (start: number, end: number): Piece => {
    const content = withLineFeeds(syntax.text.slice(start, end));
    return { literal: prefix.includes("r") ? content : unquoted(content) };
  };
  const pieces: Piece[] = [];
  let from = opening.end;
  for (const child of node.children.filter((child) => child.type === "interpolation")) {
    pieces.push(literal(from, child.start), child);
    from = child.end;
  }
  // The closing token can swallow backslashes that belong to a raw string, so measure the quotes instead.
  const quotes = syntax.textOf(opening).replace(/^\w*/, "").length;
  return group(`string ${prefix}`, [...pieces, literal(from, closing.end - quotes)]);
}

function docstringPieces(statement: SyntaxNode, syntax: Syntax): Piece[] {
  // Formatters re-indent docstrings and trim their ends.
  const source = withLineFeeds(syntax.textOf(statement));
  const [, prefix, , content = source] = /^u?(r?)("""|'''|"|')([^]*)\2$/i.exec(source) ?? [];
  const [first = "", ...others] = content.trim().split("\n").map((line) => line.trimEnd());
  const margin = others.reduce((least, line) => line ? Math.min(least, line.search(/\S/)) : least, Infinity);
  const text = `${prefix?.toLowerCase()}:${[first, ...others.map((line) => line.slice(margin))].join("\n")}`;
  return [isInertDocstring(statement, syntax) ? { docstring: text } : { literal: text }];
}
