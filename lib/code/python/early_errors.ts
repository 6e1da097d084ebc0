// Mistakes that the grammar accepts, but that stop a whole file from compiling even if their function never runs.

import { ancestor, descendants, field, namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";
import { pythonNames } from "./names.ts";

const SCOPE = /^(function_definition|class_definition|lambda)$/;
const BRACKETS = /^[([{]$/;
/** As in the Windows path "C:\Users". */
const BROKEN_IN_TEXT = /\\(x(?![\da-fA-F]{2})|u(?![\da-fA-F]{4})|U(?![\da-fA-F]{8})|N(?!\{))/;
const BROKEN_IN_BYTES = /\\x(?![\da-fA-F]{2})|\P{ASCII}/u;

/** Finds the commonest such mistakes. Outside functions, any edit counts as a change anyway. */
export function hasEarlyError(syntax: Syntax): boolean {
  return syntax.nodes.some((node) => {
    switch (node.type) {
      case "await":
      case "async":
        return !node.named && needsAsyncFunction(node);
      case "break_statement":
      case "continue_statement":
        return isOutsideLoop(node);
      case "global_statement":
      case "nonlocal_statement":
        return isWronglyDeclared(node, syntax);
      case "future_import_statement":
        return syntax.root.children.some((it) => it.end <= node.start && it.type.endsWith("_definition"));
      case "wildcard_import":
        return scopeOf(node) !== undefined;
      case "argument_list":
        return hasWrongArguments(node, syntax);
      case "parameters":
      case "lambda_parameters":
        return hasWrongParameters(node, syntax);
      case "pattern_list":
      case "tuple_pattern":
      case "list_pattern":
        return node.children.filter(({ type }) => type === "list_splat_pattern").length > 1;
      case "for_in_clause":
        return node.children.some(({ type }) => type === ",");
      case "try_statement":
        return hasWrongHandlers(node);
      case "return_statement":
      case "expression_statement":
        return breaksLine(node, syntax);
      case "string":
        return hasBrokenEscape(node, syntax);
      case "integer":
        return /^0[0_]*[1-9][\d_]*$|l$/i.test(syntax.textOf(node));
      case "<>":
        return true;
      default:
        return false;
    }
  });
}

/** The function or class in whose body a node lies. */
function scopeOf(node: SyntaxNode): SyntaxNode | undefined {
  const isBody = (it: SyntaxNode): boolean => it.field === "body" && SCOPE.test(it.parent!.type);
  return (isBody(node) ? node : ancestor(node, isBody))?.parent;
}

/** Notebooks may await at the top level, and a generator expression may anywhere. */
function needsAsyncFunction(keyword: SyntaxNode): boolean {
  if (keyword.parent!.type === "function_definition") return false;
  if (ancestor(keyword, ({ type }) => type === "generator_expression")) return false;
  const scope = scopeOf(keyword);
  return scope !== undefined && scope.children[0]!.type !== "async";
}

function isOutsideLoop(jump: SyntaxNode): boolean {
  const isLoopBody = (it: SyntaxNode): boolean =>
    it.field === "body" && /^(for|while)_statement$/.test(it.parent!.type);
  const nearest = ancestor(jump, (it) => isLoopBody(it) || SCOPE.test(it.type));
  return !nearest || !isLoopBody(nearest);
}

/** A name must be declared before its function binds it, and a `nonlocal` one must occur in a function around. */
function isWronglyDeclared(statement: SyntaxNode, syntax: Syntax): boolean {
  const scope = scopeOf(statement);
  if (!scope) return false;
  const hasOwnScope = ({ type }: SyntaxNode): boolean => SCOPE.test(type) || /_comprehension$|^generator_/.test(type);
  const boundBefore = descendants(scope, hasOwnScope).filter((node) =>
    node.type === "identifier" && node.end <= statement.start && pythonNames.roleOf(node) === "binds"
  );
  let outermost = scope;
  for (let around = scopeOf(scope); around; around = scopeOf(around)) outermost = around;
  return namedChildren(statement).some((declared) => {
    const isSame = (node: SyntaxNode): boolean =>
      node.type === "identifier" && syntax.textOf(node) === syntax.textOf(declared);
    if (boundBefore.some(isSame)) return true;
    if (statement.type === "global_statement") return false;
    return outermost === scope || !descendants(outermost, (node) => node === scope).some(isSame);
  });
}

function hasWrongArguments(list: SyntaxNode, syntax: Syntax): boolean {
  const keywords = new Set<string>();
  let followsMapping = false;
  for (const argument of namedChildren(list)) {
    if (argument.type === "keyword_argument") {
      const keyword = syntax.textOf(field(argument, "name"));
      if (keywords.has(keyword)) return true;
      keywords.add(keyword);
    } else if (argument.type === "dictionary_splat") {
      followsMapping = true;
    } else {
      // Nothing positional may follow `**mapping`, and only `*items` may follow a keyword.
      if (followsMapping) return true;
      if (keywords.size > 0 && !syntax.textOf(argument).startsWith("*")) return true;
    }
  }
  return false;
}

function hasWrongParameters(list: SyntaxNode, syntax: Syntax): boolean {
  const parameters = namedChildren(list);
  const names = parameters.flatMap((parameter) => /^\**([\p{L}\p{N}_]+)/u.exec(syntax.textOf(parameter))?.[1] ?? []);
  const firstStar = parameters.findIndex((parameter) => syntax.textOf(parameter).startsWith("*"));
  const positional = parameters.slice(0, firstStar < 0 ? undefined : firstStar)
    .filter(({ type }) => type !== "positional_separator");
  return new Set(names).size < names.length || !defaultsComeLast(positional, "value");
}

export function defaultsComeLast(items: SyntaxNode[], defaultField: string): boolean {
  const first = items.findIndex((item) => field(item, defaultField));
  return first < 0 || items.slice(first).every((item) => field(item, defaultField));
}

function hasWrongHandlers(statement: SyntaxNode): boolean {
  const clauses = statement.children.filter(({ type }) => type.endsWith("_clause"));
  const handlers = clauses.filter(({ type }) => type.startsWith("except"));
  if (handlers.length === 0) return clauses[0]?.type !== "finally_clause";
  const catchesAll = (handler: SyntaxNode): boolean => handler.children[1]!.type === ":";
  return handlers.slice(0, -1).some(catchesAll);
}

/** Whether a statement goes on in the next line, with no bracket or backslash to allow that. */
function breaksLine(node: SyntaxNode, syntax: Syntax): boolean {
  if (node.type === "string" || syntax.lineAt(node.start) === syntax.lineAt(node.end - 1)) return false;
  for (const [index, child] of node.children.entries()) {
    const gap = syntax.text.slice(node.children[index - 1]?.end ?? child.start, child.start);
    if (/(?<!\\\r?)\n/.test(gap)) return true;
    if (BRACKETS.test(child.type)) return false;
    if (breaksLine(child, syntax)) return true;
  }
  return false;
}

function hasBrokenEscape(string: SyntaxNode, syntax: Syntax): boolean {
  const prefix = syntax.textOf(string.children[0]);
  if (/r/i.test(prefix)) return false;
  const broken = /b/i.test(prefix) ? BROKEN_IN_BYTES : BROKEN_IN_TEXT;
  const contents = string.children.filter(({ type }) => type === "string_content");
  return contents.some((content) => broken.test(syntax.textOf(content).replaceAll("\\\\", "/")));
}
