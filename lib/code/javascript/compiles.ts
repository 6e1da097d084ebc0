// The grammar accepts more than JavaScript does, and one mistake stops a whole file from loading even if its function
// never runs. Babel's parser knows the language's rules.

import { parse, type ParserOptions, type ParserPlugin } from "@babel/parser";
import type { Language } from "../language.ts";
import { field, type Syntax, type SyntaxNode } from "../syntax.ts";

const PLUGINS: Record<Exclude<Language, "python">, ParserPlugin[]> = {
  javascript: ["jsx", "decorators"],
  typescript: ["typescript", "decorators-legacy"],
  tsx: ["typescript", "jsx", "decorators-legacy"],
};

/** Any file is held to strict mode. A script that needs the old rules then counts whole, which errs on the safe side. */
export function compiles(syntax: Syntax, language: keyof typeof PLUGINS): boolean {
  const options: ParserOptions = {
    sourceType: isCommonJs(syntax) ? "commonjs" : "module",
    strictMode: true,
    attachComment: false,
    plugins: [...PLUGINS[language], "decoratorAutoAccessors", "deprecatedImportAssert"],
  };
  try {
    parse(syntax.text, options);
    // Babel does not look inside regular expressions.
    for (const node of syntax.nodes) {
      if (node.type === "regex") new RegExp(syntax.textOf(field(node, "pattern")), syntax.textOf(field(node, "flags")));
    }
    return true;
  } catch {
    return false;
  }
}

function isCommonJs(syntax: Syntax): boolean {
  if (syntax.root.children.some(({ type }) => /^(import|export)_statement$/.test(type))) return false;
  const isOfCommonJs = (node: SyntaxNode): boolean =>
    node.type === "identifier" && /^(require|module|exports)$/.test(syntax.textOf(node));
  return syntax.nodes.some(isOfCommonJs);
}
