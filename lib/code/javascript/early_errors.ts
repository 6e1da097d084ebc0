// Mistakes that the grammar accepts, but that stop a whole file from loading even if their function never runs.

import { ancestor, field, namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";

export const FUNCTION = /^((generator_)?function(_declaration|_expression)?|arrow_function|method_definition)$/;
const LOOP = /^(for|for_in|while|do)_statement$/;

/** Finds the commonest such mistakes inside functions. Outside functions, any edit counts as a change anyway. */
export function hasEarlyError(syntax: Syntax): boolean {
  return syntax.nodes.some((node) => {
    switch (node.type) {
      case "await_expression":
        return isInFunctionWithout("async", node);
      case "yield_expression":
        return isInFunctionWithout("*", node);
      case "break_statement":
      case "continue_statement":
        return hasNowhereToGo(node);
      case "lexical_declaration":
        return lacksValue(node);
      case "statement_block":
        return declaresTwice(node, syntax);
      case "formal_parameters":
        return repeatsName(boundBy(node), syntax);
      case "??":
        return mixesOperators(node.parent!);
      case "regex":
        return !isPattern(syntax.textOf(field(node, "pattern")), syntax.textOf(field(node, "flags")));
      // A module forbids these two. A script that has one counts whole, which errs on the safe side.
      case "with_statement":
        return true;
      case "number":
        return /^0\d/.test(syntax.textOf(node));
      case "super":
        return node.field === "function" && !isInSubclass(node);
      default:
        return false;
    }
  });
}

/** The function in whose body a node lies. */
function ownerOf(node: SyntaxNode): SyntaxNode | undefined {
  const isBody = (it: SyntaxNode): boolean => it.field === "body" && FUNCTION.test(it.parent!.type);
  return (isBody(node) ? node : ancestor(node, isBody))?.parent;
}

function isInFunctionWithout(keyword: string, node: SyntaxNode): boolean {
  return ownerOf(node)?.children.every(({ type }) => type !== keyword) ?? false;
}

function hasNowhereToGo(jump: SyntaxNode): boolean {
  if (field(jump, "label")) return false;
  const isTarget = (type: string): boolean =>
    LOOP.test(type) || (type === "switch_statement" && jump.type === "break_statement");
  const nearest = ancestor(jump, ({ type }) => isTarget(type) || FUNCTION.test(type));
  return !nearest || !isTarget(nearest.type);
}

function lacksValue(declaration: SyntaxNode): boolean {
  if (declaration.children[0]!.type !== "const" || declaration.parent!.type === "ambient_declaration") return false;
  const hasBareName = namedChildren(declaration).some((declarator) => !field(declarator, "value"));
  return hasBareName && ownerOf(declaration) !== undefined;
}

function repeatsName(names: SyntaxNode[], syntax: Syntax): boolean {
  return new Set(names.map((name) => syntax.textOf(name))).size < names.length;
}

/** `??` needs brackets beside `||` and `&&`. */
function mixesOperators(expression: SyntaxNode): boolean {
  return [expression.parent!, ...expression.children].some((it) =>
    /^(\|\||&&)$/.test(field(it, "operator")?.type ?? "")
  );
}

function isPattern(source: string, flags: string): boolean {
  try {
    return Boolean(new RegExp(source, flags));
  } catch {
    return false;
  }
}

function isInSubclass(node: SyntaxNode): boolean {
  const declaration = ancestor(node, ({ type }) => type === "class_body")?.parent;
  return declaration?.children.some(({ type }) => type === "class_heritage") ?? false;
}

function declaresTwice(block: SyntaxNode, syntax: Syntax): boolean {
  const declared = block.children.flatMap((statement) => {
    if (statement.type === "lexical_declaration") return namedChildren(statement).flatMap(boundBy);
    return statement.type === "class_declaration" ? field(statement, "name") ?? [] : [];
  }).map((name) => syntax.textOf(name));
  if (declared.length === 0 || !ownerOf(block)) return false;
  const owner = FUNCTION.test(block.parent!.type) ? block.parent : undefined;
  const others = [
    ...boundBy(field(owner, "parameters") ?? field(owner, "parameter")),
    ...block.children.flatMap((it) => it.type === "function_declaration" ? field(it, "name") ?? [] : []),
  ];
  const names = new Set(declared);
  return names.size < declared.length || others.some((name) => names.has(syntax.textOf(name)));
}

/** The names that a declarator, a parameter or a pattern binds. */
function boundBy(node: SyntaxNode | undefined): SyntaxNode[] {
  switch (node?.type) {
    case "identifier":
    case "shorthand_property_identifier_pattern":
      return [node];
    case "formal_parameters":
    case "object_pattern":
    case "array_pattern":
    case "rest_pattern":
      return namedChildren(node).flatMap(boundBy);
    case "variable_declarator":
      return boundBy(field(node, "name"));
    case "required_parameter":
    case "optional_parameter":
      return boundBy(field(node, "pattern"));
    case "assignment_pattern":
    case "object_assignment_pattern":
      return boundBy(field(node, "left"));
    case "pair_pattern":
      return boundBy(field(node, "value"));
    default:
      return [];
  }
}
