import { field, namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";
import { decoratorsOf } from "./decorators.ts";

const BUILT_IN_DECORATOR = /^@\s*(staticmethod|classmethod|property|\w+\.setter|(abc\.)?abstractmethod)$/;

/** The module, class or function that this statement documents, if it is a docstring. */
export function docstringOwner(statement: SyntaxNode, syntax: Syntax): SyntaxNode | undefined {
  const block = statement.parent;
  if (statement.type !== "expression_statement" || block?.children[0] !== statement) return undefined;
  const [only, ...others] = statement.children;
  if (only?.type !== "string" || others.length > 0 || !/^[ru]?['"]/i.test(syntax.textOf(only))) return undefined;
  if (block.type === "module") return block;
  return /^(function|class)_definition$/.test(block.parent?.type ?? "") ? block.parent : undefined;
}

/**
 * Whether a docstring is a comment unless some code asks for it. One under a decorator or a base class is not:
 * frameworks turn those into prompts, schemas and grammars.
 */
export function isInertDocstring(statement: SyntaxNode, syntax: Syntax): boolean {
  const owner = docstringOwner(statement, syntax);
  const decorators = owner ? decoratorsOf(owner) : [];
  return decorators.every((decorator) => BUILT_IN_DECORATOR.test(syntax.textOf(decorator).trim())) &&
    namedChildren(field(owner, "superclasses")).length === 0;
}
