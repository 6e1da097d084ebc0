import { field, namedChildren, type SyntaxNode } from "../syntax.ts";

/** The decorators of a function or class. */
export function decoratorsOf(definition: SyntaxNode): SyntaxNode[] {
  if (definition.field !== "definition") return [];
  return definition.parent!.children.filter(({ type }) => type === "decorator");
}

/** A decorator without its `@` and its arguments. */
export function decoratorHead(decorator: SyntaxNode): SyntaxNode | undefined {
  const [expression] = namedChildren(decorator);
  return expression?.type === "call" ? field(expression, "function") : expression;
}
