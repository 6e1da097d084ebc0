import { bindingsOf } from "../bindings.ts";
import { field, namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";
import type { ClassHeader } from "../usage/layout.ts";
import type { DefinitionSite, UsageRules } from "../usage/rules.ts";
import { javascriptNames } from "./names.ts";
import { noteJavaScriptUses } from "./uses.ts";

const CLASS = /^((abstract_)?class_declaration|class)$/;
const ONLY_BINDS = /^((generator_)?function_declaration|interface_declaration|type_alias_declaration)$/;
const FUNCTION_VALUE = /^(arrow_function|function_expression|generator_function)$/;
const ERROR_CLASS = /^(Type|Range)?Error$/;

export function javascriptUsageRules(syntax: Syntax): UsageRules {
  // An `export` would turn such a file into an ES module.
  const isCommonJs = /\brequire\(|\bexports\b/.test(syntax.text);
  return {
    definitionAt(node) {
      if (node.type === "method_definition") return methodAt(node, syntax);
      const site = node.parent === syntax.root ? declarationAt(node, syntax) : undefined;
      return site?.isExported && isCommonJs ? { ...site, isInert: false } : site;
    },
    classAt: (node) => node.named && CLASS.test(node.type) ? classHeaderOf(node, syntax) : undefined,
    proseAt: () => undefined,
    noteUses: (node, uses) => noteJavaScriptUses(node, syntax, uses),
  };
}

function declarationAt(statement: SyntaxNode, syntax: Syntax): DefinitionSite | undefined {
  const isExported = statement.type === "export_statement";
  const declaration = isExported ? field(statement, "declaration") : statement;
  if (!declaration) return undefined;
  const [declarator, ...others] = declaration.type === "lexical_declaration" ? namedChildren(declaration) : [];
  const isFunction = others.length === 0 && FUNCTION_VALUE.test(field(declarator, "value")?.type ?? "");
  const isClass = CLASS.test(declaration.type);
  const label = field(isFunction ? declarator : declaration, "name");
  if (!label || !(isFunction || isClass || ONLY_BINDS.test(declaration.type))) return undefined;
  // Importers know a default export by names of their own.
  const isDefaultOrDecorated = statement.children.some(({ type }) => type === "default" || type === "decorator");
  const isInert = !isDefaultOrDecorated && (!isClass || isInertClass(declaration, syntax));
  return { name: syntax.textOf(label), label, isInert, isExported };
}

function methodAt(method: SyntaxNode, syntax: Syntax): DefinitionSite | undefined {
  const declaration = method.parent!.parent!;
  const statement = declaration.field === "declaration" ? declaration.parent! : declaration;
  if (!declaration.type.endsWith("class_declaration") || statement.parent !== syntax.root) return undefined;
  const label = field(method, "name")!;
  const before = method.parent!.children[method.parent!.children.indexOf(method) - 1];
  const signature = syntax.text.slice(method.start, field(method, "body")!.start);
  const isDecorated = before?.type === "decorator" || signature.includes("@");
  // Any `object[key]` may reach an accessor, and nothing tells that from the indexing of an array.
  const isAccessor = method.children.some(({ type }) => type === "get" || type === "set");
  const isInert = label.type.endsWith("property_identifier") && !isDecorated && !isAccessor;
  return { name: syntax.textOf(label), label, isInert, isExported: true };
}

function baseOf(declaration: SyntaxNode): SyntaxNode | undefined {
  const [first] = namedChildren(declaration.children.find(({ type }) => type === "class_heritage"));
  if (first?.type === "implements_clause") return undefined;
  return first?.type === "extends_clause" ? field(first, "value") : first;
}

/** Static members, computed names and decorators are evaluated as the class is defined. */
function isInertClass(declaration: SyntaxNode, syntax: Syntax): boolean {
  const base = baseOf(declaration);
  const name = syntax.textOf(base);
  const isDeclaredAbove = syntax.root.children.some((statement) =>
    statement.end <= declaration.start &&
    syntax.textOf(field(field(statement, "declaration") ?? statement, "name")) === name
  );
  const isImported = base?.type === "identifier" && bindingsOf(syntax, javascriptNames).importedChainAt(base);
  if (base && !ERROR_CLASS.test(name) && !isDeclaredAbove && !isImported) return false;
  const runsAtOnce = ({ type }: SyntaxNode): boolean => /^(static|decorator|computed_property_name)$/.test(type);
  const members = namedChildren(field(declaration, "body")).filter(({ type }) => type !== "method_definition");
  return ![...declaration.children, ...members, ...members.flatMap(({ children }) => children)].some(runsAtOnce);
}

function classHeaderOf(declaration: SyntaxNode, syntax: Syntax): ClassHeader {
  const base = baseOf(declaration);
  const isPlain = !base || ERROR_CLASS.test(syntax.textOf(base));
  const decorated = [...declaration.children, ...declaration.parent!.children];
  return {
    name: syntax.textOf(field(declaration, "name") ?? field(declaration.parent, "name")),
    bases: isPlain ? [] : [bindingsOf(syntax, javascriptNames).referenceOf(base) ?? { module: "", members: [] }],
    isOpen: decorated.some(({ type }) => type === "decorator"),
    seesSubclasses: false,
    inherited: [],
  };
}
