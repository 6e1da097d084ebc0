import { bindingsOf } from "../bindings.ts";
import { field, namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";
import type { ClassHeader } from "../usage/layout.ts";
import type { DefinitionSite, UsageRules } from "../usage/rules.ts";
import { decoratorsOf } from "./decorators.ts";
import { InertDefinitions } from "./inert.ts";
import { OPEN_BASES, PLAIN_BASES } from "./known_names.ts";
import { pythonNames } from "./names.ts";
import { isHelpText, isProseDocstring } from "./prose.ts";
import { notePythonUses } from "./uses.ts";

export function pythonUsageRules(syntax: Syntax): UsageRules {
  const inert = new InertDefinitions(syntax);
  return {
    definitionAt: (node) => definitionAt(node, syntax, inert) ?? listingAt(node, syntax, inert),
    classAt: (node) => node.type === "class_definition" ? classHeaderOf(node, syntax, inert) : undefined,
    proseAt(node) {
      if (node.type === "expression_statement") return isProseDocstring(node, syntax) ? "docstring" : undefined;
      const isSeparator = node.type === "," && /^(argument_list|list)$/.test(node.parent!.type);
      return isSeparator || node.type === "pass_statement" || isHelpText(node, syntax) ? "filler" : undefined;
    },
    noteUses: (node, uses) => notePythonUses(node, syntax, uses),
  };
}

function definitionAt(statement: SyntaxNode, syntax: Syntax, inert: InertDefinitions): DefinitionSite | undefined {
  if (!statement.type.endsWith("_definition")) return undefined;
  const definition = field(statement, "definition") ?? statement;
  const isMethod = definition.type === "function_definition" && isInTopLevelClass(statement, syntax);
  if (statement.parent !== syntax.root && !isMethod) return undefined;
  const label = field(definition, "name")!;
  const isInert = inert.isInert(definition);
  const needsPython310 = isInert && inert.usesUnionOperator(definition);
  return { name: syntax.textOf(label), label, isInert, isExported: true, ...needsPython310 && { needsPython310 } };
}

function isInTopLevelClass(statement: SyntaxNode, syntax: Syntax): boolean {
  const block = statement.parent!;
  const owner = block.parent;
  if (block.type !== "block" || owner?.type !== "class_definition") return false;
  const withDecorators = owner.field === "definition" ? owner.parent! : owner;
  return withDecorators.parent === syntax.root;
}

/** An entry of `__all__`, which comes and goes with the definition that it names. */
function listingAt(node: SyntaxNode, syntax: Syntax, inert: InertDefinitions): DefinitionSite | undefined {
  const assignment = node.type === "string" && node.parent!.type === "list" ? node.parent!.parent! : undefined;
  if (assignment?.parent?.parent !== syntax.root) return undefined;
  const label = node.children[1]!;
  if (syntax.textOf(pythonNames.assignedBy(assignment)) !== "__all__" || label.type !== "string_content") {
    return undefined;
  }
  const name = syntax.textOf(label);
  return { name, label, isInert: inert.isBound(name), isExported: true, isListing: true };
}

function classHeaderOf(definition: SyntaxNode, syntax: Syntax, inert: InertDefinitions): ClassHeader {
  const bindings = bindingsOf(syntax, pythonNames);
  const header: ClassHeader = {
    name: syntax.textOf(field(definition, "name")),
    bases: [],
    isOpen: !decoratorsOf(definition).every((decorator) => inert.isWrapper(decorator)),
    seesSubclasses: syntax.textOf(definition).includes("__init_subclass__"),
    inherited: [],
  };
  for (const argument of namedChildren(field(definition, "superclasses"))) {
    const base = argument.type === "subscript" ? field(argument, "value") : argument;
    const name = bindings.fullNameOf(base);
    if (PLAIN_BASES.has(name)) header.inherited.push(...PLAIN_BASES.get(name)!);
    else if (OPEN_BASES.has(name)) header.isOpen = true;
    // A metaclass, or a base that a call returns, gets a reference that leads nowhere.
    else if (name !== "typing.Generic") header.bases.push(bindings.referenceOf(base) ?? { module: "", members: [] });
  }
  return header;
}
