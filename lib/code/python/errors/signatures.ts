// The order of parameters, and of a call's arguments.

import { field, namedChildren, type Syntax, type SyntaxNode } from "../../syntax.ts";
import { hasRepeats, type Rules } from "./rule.ts";

export const SIGNATURE_RULES: Rules = {
  parameters: hasWrongParameters,
  lambda_parameters: hasWrongParameters,
  argument_list: hasWrongArguments,
};

/** One letter for each kind of parameter, so that a pattern can give their order. */
const LETTERS: Record<string, string> = {
  identifier: "p",
  default_parameter: "d",
  typed_default_parameter: "d",
  positional_separator: "/",
  keyword_separator: "*",
  list_splat_pattern: "a",
  dictionary_splat_pattern: "k",
};
const PARAMETER_ORDER = /^([pd]+\/)?[pd]*(a[pd]*|\*[pd]+)?k?$/;
const PLAIN_AFTER_DEFAULT = /^[pd/]*d\/?p/;

function hasWrongParameters(list: SyntaxNode, syntax: Syntax): boolean {
  const parameters = namedChildren(list).map((node) => node.type === "typed_parameter" ? node.children[0]! : node);
  const letters = parameters.map(({ type }) => LETTERS[type] ?? "?").join("");
  if (!PARAMETER_ORDER.test(letters) || PLAIN_AFTER_DEFAULT.test(letters)) return true;
  const names = parameters.filter(({ type }) => !type.endsWith("_separator"))
    .map((parameter) => namedChildren(parameter)[0] ?? parameter);
  return names.some(({ type }) => type !== "identifier") || hasRepeats(names.map((name) => syntax.textOf(name)));
}

function hasWrongArguments(list: SyntaxNode, syntax: Syntax): boolean {
  const keywords: string[] = [];
  let followsMapping = false;
  for (const argument of namedChildren(list)) {
    if (argument.type === "keyword_argument") {
      keywords.push(syntax.textOf(field(argument, "name")));
    } else if (argument.type === "dictionary_splat") {
      followsMapping = true;
    } else {
      // Nothing positional may follow `**mapping`, and only `*items` may follow a keyword.
      if (followsMapping) return true;
      if (keywords.length > 0 && !syntax.textOf(argument).startsWith("*")) return true;
    }
  }
  return hasRepeats(keywords);
}
