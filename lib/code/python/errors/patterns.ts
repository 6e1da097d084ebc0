// The patterns of a `match` statement.

import { field, namedChildren, type Syntax, type SyntaxNode } from "../../syntax.ts";
import { startOf } from "./literals.ts";
import { hasChild, hasRepeats, type Rules } from "./rule.ts";

export const PATTERN_RULES: Rules = {
  case_clause: isWrongCase,
  union_pattern: hasWrongAlternatives,
  class_pattern: hasWrongAttributes,
  dict_pattern: hasWrongKeys,
  list_pattern: hasSeveralStars,
  tuple_pattern: hasSeveralStars,
  case_pattern: isWrongValue,
};

function patternsIn(node: SyntaxNode): SyntaxNode[] {
  return node.children.filter(({ type }) => type === "case_pattern");
}

/** A name without dots, as in `case RED:`, is not compared with: it takes any value. */
function isCapture(node: SyntaxNode): boolean {
  const isClass = node.parent!.type === "class_pattern";
  return node.type === "dotted_name" && node.children.length === 1 && !isClass;
}

function matchesAll(pattern: SyntaxNode): boolean {
  if (pattern.type === "_" || isCapture(pattern)) return true;
  if (pattern.type === "union_pattern") return pattern.children.some(matchesAll);
  if (pattern.type === "tuple_pattern") return pattern.children.length === 3 && matchesAll(pattern.children[1]!);
  return /^(case|as)_pattern$/.test(pattern.type) && matchesAll(pattern.children[0]!);
}

function namesBoundBy(pattern: SyntaxNode, syntax: Syntax): string[] {
  const isAliasOrRest = pattern.type === "identifier" && /^(as|splat)_pattern$/.test(pattern.parent!.type);
  if (isAliasOrRest || isCapture(pattern)) return [syntax.textOf(pattern)];
  // All alternatives bind the same names.
  const parts = pattern.type === "union_pattern" ? pattern.children.slice(0, 1) : pattern.children;
  return parts.flatMap((part) => namesBoundBy(part, syntax));
}

function isWrongCase(clause: SyntaxNode, syntax: Syntax): boolean {
  const patterns = patternsIn(clause);
  const names = patterns.flatMap((pattern) => namesBoundBy(pattern, syntax));
  if (hasRepeats(names) || names.includes("_") || hasSeveralStars(clause)) return true;
  const takesAll = !hasChild(clause, ",") && !field(clause, "guard") && patterns.some(matchesAll);
  return takesAll && clause.parent!.children.at(-1) !== clause;
}

function hasWrongAlternatives(union: SyntaxNode, syntax: Syntax): boolean {
  const alternatives = union.children.filter(({ type }) => type !== "|" && type !== "-");
  const bindings = new Set(alternatives.map((pattern) => namesBoundBy(pattern, syntax).sort().join()));
  return bindings.size > 1 || alternatives.slice(0, -1).some(matchesAll);
}

/** The attribute that a pattern such as `x=0` or `x=0 as y` is about. */
function keywordOf(pattern: SyntaxNode): SyntaxNode | undefined {
  if (pattern.type === "keyword_pattern") return pattern.children[0];
  return /^(case|as)_pattern$/.test(pattern.type) ? keywordOf(pattern.children[0]!) : undefined;
}

function hasWrongAttributes(pattern: SyntaxNode, syntax: Syntax): boolean {
  const keywords = patternsIn(pattern).map((part) => syntax.textOf(keywordOf(part)));
  const firstKeyword = keywords.findIndex((keyword) => keyword !== "");
  if (firstKeyword < 0) return false;
  const fromThere = keywords.slice(firstKeyword);
  return fromThere.includes("") || hasRepeats(fromThere);
}

function hasWrongKeys(mapping: SyntaxNode, syntax: Syntax): boolean {
  const keys = namedChildren(mapping).filter((part) => part.field === "key");
  const literals = keys.filter(({ type }) => type !== "dotted_name").map((key) => syntax.textOf(key));
  if (keys.some(isCapture) || hasRepeats(literals)) return true;
  const rest = mapping.children.find(({ type }) => type === "splat_pattern");
  return rest !== undefined && (rest !== namedChildren(mapping).at(-1) || hasChild(rest, "_"));
}

function hasSeveralStars(sequence: SyntaxNode): boolean {
  return patternsIn(sequence).filter((pattern) => hasChild(pattern, "splat_pattern")).length > 1;
}

/** An f-string, or a sum that is not a complex number. */
function isWrongValue({ children: [value] }: SyntaxNode, syntax: Syntax): boolean {
  if (value?.type === "string") return /[ft]/i.test(startOf(value, syntax));
  return value?.type === "complex_pattern" && !/^[^j]+j$/i.test(syntax.textOf(value));
}
