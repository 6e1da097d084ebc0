import type { Dialect, FunctionSite } from "../dialect.ts";
import { field, type Syntax, type SyntaxNode } from "../syntax.ts";
import { canonicalJavaScript } from "./canonical.ts";
import { directives } from "./directives.ts";
import { javascriptNames } from "./names.ts";
import { needsTranspiler, oldestNode, optionalSyntax } from "./special_syntax.ts";
import { javascriptUsageRules } from "./usage_rules.ts";

const FUNCTION = /^((generator_)?function(_declaration|_expression)?|arrow_function|method_definition)$/;
const SCOPES = /^((abstract_)?class(_declaration)?|object|internal_module)$/;
/** For each kind of node that gives its value a name, the field that holds the name. */
const NAMING_FIELD: Record<string, string> = {
  variable_declarator: "name",
  assignment_expression: "left",
  pair: "key",
  field_definition: "property",
  public_field_definition: "name",
};
/** Libraries that send a function's text to a browser, a worker or a GPU. */
const SHIPPERS = /^@?(playwright|puppeteer|selenium-webdriver|webdriverio|workerpool|gpu\.js|serialize-javascript)\b/;

/** JavaScript, TypeScript and their JSX forms. */
export const javascript: Dialect = {
  names: javascriptNames,
  oldestVersion: oldestNode,
  needsTranspiler,
  optionalSyntax,
  pragmas: (syntax) => syntax.text.match(/@jsx\w*\s+[^\s*]+/g) ?? [],
  directives,
  functionAt,
  scopeName: (node, syntax) => node.named && SCOPES.test(node.type) ? nameOf(node, syntax) : undefined,
  canonical: canonicalJavaScript,
  shipsCode,
  usageRules: javascriptUsageRules,
};

/** A function with no name, such as a callback, is not a unit: it counts with the code around it. */
function functionAt(node: SyntaxNode, syntax: Syntax): FunctionSite | undefined {
  const body = FUNCTION.test(node.type) ? field(node, "body") : undefined;
  const name = body && (nameOf(node, syntax) ?? labelOf(node, syntax));
  // `async` and `*` are part of the signature, and a declaration in a body reaches no further than that body.
  return body && name ? { name, whole: node, body, traits: "", codeTraits: "" } : undefined;
}

function nameOf(node: SyntaxNode, syntax: Syntax): string | undefined {
  let value = node;
  while (/^(parenthesized|as|satisfies)_expression$/.test(value.parent!.type)) value = value.parent!;
  const parent = value.parent!;
  const naming = NAMING_FIELD[parent.type];
  const name = (naming && field(parent, naming)) || field(node, "name");
  if (!name) return parent.type === "export_statement" ? "default" : undefined;
  return syntax.textOf(name).replace(/[\s"'()]|#(?=\d)|^(module\.)?exports\.|prototype\./g, "") || undefined;
}

/** `test("adds", () => …)` is named `test(adds)`. */
function labelOf(node: SyntaxNode, syntax: Syntax): string | undefined {
  const first = node.parent?.type === "arguments" ? node.parent.children[1] : undefined;
  const callee = syntax.textOf(field(node.parent?.parent, "function")).replace(/\s/g, "");
  if (first?.type !== "string" || !/^[\w.]+$/.test(callee)) return undefined;
  return `${callee}(${syntax.textOf(first).replace(/["'\\]/g, "").slice(0, 60)})`;
}

function shipsCode(syntax: Syntax): boolean {
  const functions = new Set(syntax.nodes.flatMap((node) => functionAt(node, syntax)?.name ?? []));
  return syntax.nodes.some((node) => {
    if (node.type === "string_fragment") return SHIPPERS.test(syntax.textOf(node));
    if (node.type !== "identifier" || !functions.has(syntax.textOf(node))) return false;
    // The function is turned into text: `${f}`, `f.toString()` or `String(f)`.
    const use = node.parent!;
    if (use.type === "template_substitution" || syntax.textOf(field(use, "property")) === "toString") return true;
    return use.type === "arguments" && syntax.textOf(field(use.parent, "function")) === "String";
  });
}
