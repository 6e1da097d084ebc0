import { descendants, field, namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";

/** A call, in the same form for Python and JavaScript. */
export interface Call {
  /** Such as `np.random.rand`. */
  callee: string;
  /** Such as `rand`. */
  name: string;
  positional: SyntaxNode[];
  /** Python's keyword arguments. */
  keywords: Map<string, SyntaxNode>;
}

export function callAt(node: SyntaxNode, syntax: Syntax): Call | undefined {
  if (node.type !== "call" && node.type !== "call_expression" && node.type !== "new_expression") return undefined;
  const callee = syntax.textOf(field(node, "function") ?? field(node, "constructor")).replace(/\s/g, "");
  const list = field(node, "arguments");
  const all = list?.type === "generator_expression" ? [list] : namedChildren(list);
  const keywords = all.filter((argument) => argument.type === "keyword_argument");
  return {
    callee,
    name: callee.slice(callee.lastIndexOf(".") + 1),
    positional: all.filter((argument) => argument.type !== "keyword_argument"),
    keywords: new Map(keywords.map((keyword) => [syntax.textOf(field(keyword, "name")), field(keyword, "value")!])),
  };
}

export function isString(node: SyntaxNode): boolean {
  return node.named && /^(string|template_string|concatenated_string)$/.test(node.type);
}

export function isConstantString(node: SyntaxNode): boolean {
  return isString(node) && !descendants(node).some(({ type }) => /^(interpolation|template_substitution)$/.test(type));
}

/** Whether a name or path has one of these words in it: `X_test` and `testSet` have "test", and `latest` does not. */
export function hasWord(text: string, words: RegExp): boolean {
  return text.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).some((word) => words.test(word.toLowerCase()));
}
