import { bindingsOf } from "../bindings.ts";
import { descendants, field, namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";
import type { UsesBuilder } from "../usage/rules.ts";
import { javascriptNames } from "./names.ts";

const LISTS_METHODS = /^(getOwnPropertyNames|getOwnPropertyDescriptors|Reflect|Proxy)$/;
/** Vitest's and Jest's ways to get hold of a whole module. */
const RETURNS_MODULE = /^(importActual|importOriginal|requireActual|createRequire)$/;

/** Adds what one node of a JavaScript or TypeScript file refers to. */
export function noteJavaScriptUses(node: SyntaxNode, syntax: Syntax, uses: UsesBuilder): void {
  if (node.type === "string_fragment") uses.addString(syntax.textOf(node));
  else if (node.type.includes("identifier")) noteName(node, syntax, uses);
  else if (node.type === "call_expression") noteCall(node, syntax, uses);
  else if (node.type === "namespace_export") uses.reflects.add("modules");
  else if (node.type === "subscript_expression" || node.type === "binary_expression") noteLookup(node, syntax, uses);
}

function noteName(identifier: SyntaxNode, syntax: Syntax, uses: UsesBuilder): void {
  const name = syntax.textOf(identifier);
  uses.names.add(name);
  if (LISTS_METHODS.test(name)) uses.reflects.add("methods");
  if (RETURNS_MODULE.test(name)) uses.reflects.add("modules");
  const bindings = bindingsOf(syntax, javascriptNames);
  const isDeclared = /^(import_\w+|namespace_import)$/.test(identifier.parent!.type) ||
    javascriptNames.roleOf(identifier) === "binds";
  const chain = isDeclared ? undefined : bindings.importedChainAt(identifier);
  const value = chain && chain.field !== "function" ? bindings.referenceOf(chain) : undefined;
  if (value) uses.addValue(value);
}

function noteCall(call: SyntaxNode, syntax: Syntax, uses: UsesBuilder): void {
  const callee = syntax.textOf(field(call, "function"));
  if (callee === "eval") uses.reflects.add("modules").add("methods").add("locals");
  if (callee === "import.meta.glob") uses.reflects.add("modules");
  if (callee !== "require" && callee !== "import") return;
  const [specifier] = namedChildren(field(call, "arguments"));
  const result = call.parent!.type === "await_expression" ? call.parent! : call;
  // A name that it is assigned to is followed like any other import, unless a pattern takes "the rest".
  const target = result.parent!.type === "variable_declarator" ? field(result.parent, "name") : undefined;
  const isFollowed = target ? !syntax.textOf(target).includes("...") : result.parent!.type === "expression_statement";
  if (specifier?.type !== "string") uses.reflects.add("modules");
  else if (!isFollowed) uses.addValue({ module: syntax.textOf(specifier).slice(1, -1), members: [] });
}

/**
 * `a[i]` is nearly always data. It counts as a search for a method when it is on `this`, is called, at once or through
 * a variable, or is tested.
 */
function noteLookup(node: SyntaxNode, syntax: Syntax, uses: UsesBuilder): void {
  const isTest = field(node, "operator")?.type === "in";
  const key = isTest ? field(node, "left") : field(node, "index");
  if (!key || key.type === "string" || key.type === "number") return;
  const isOnThis = syntax.textOf(field(node, isTest ? "right" : "object")) === "this";
  const isTested = isTest || field(node.parent, "operator")?.type === "typeof";
  if (isOnThis || isTested || isCalled(node, syntax)) uses.reflects.add("methods");
}

function isCalled(value: SyntaxNode, syntax: Syntax): boolean {
  function isCallee(node: SyntaxNode): boolean {
    if (node.field === "function") return true;
    return node.field === "object" && /^(call|apply|bind)$/.test(syntax.textOf(field(node.parent, "property")));
  }
  const variable = value.field === "value" ? javascriptNames.assignedBy(value.parent!) : undefined;
  if (!variable) return isCallee(value);
  const block = value.parent!.parent!.parent!;
  return descendants(block).some((node) => isCallee(node) && syntax.textOf(node) === syntax.textOf(variable));
}
