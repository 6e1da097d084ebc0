import { type Bindings, bindingsOf } from "../bindings.ts";
import { descendants, field, namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";
import { decoratorHead, decoratorsOf } from "./decorators.ts";
import { docstringOwner } from "./docstrings.ts";
import {
  EXISTING_NAMES,
  GENERIC_TYPES,
  OPEN_BASES,
  PARAMETER_COUNTS,
  PLAIN_BASES,
  WRAPPING_DECORATORS,
} from "./known_names.ts";
import { pythonNames } from "./names.ts";

const LITERAL = /^(integer|float|true|false|none|ellipsis)$/;
/** Expressions that only gather their parts. */
const CONTAINER = /^(tuple|list|set|dictionary|pair|parenthesized_expression|concatenated_string|type)$/;

/**
 * Tells whether a definition only binds its name. Python evaluates decorators, defaults, annotations, bases and class
 * attributes as it defines, and any of them could run code or fail.
 */
export class InertDefinitions {
  readonly #bindings: Bindings;
  /** For each name that the top level surely binds, the offset from which it does. */
  readonly #boundFrom = new Map<string, number>();
  readonly #evaluatesAnnotations: boolean;

  constructor(private readonly syntax: Syntax) {
    this.#bindings = bindingsOf(syntax, pythonNames);
    for (const statement of syntax.root.children.toReversed()) {
      for (const name of this.#namesBoundBy(statement)) this.#boundFrom.set(name, statement.end);
    }
    this.#evaluatesAnnotations = !syntax.root.children.some((statement) =>
      statement.type === "future_import_statement" && /\bannotations\b/.test(syntax.textOf(statement))
    );
  }

  isBound(name: string): boolean {
    return this.#boundFrom.has(name);
  }

  /** For a function or a class. A class's methods are judged one by one. */
  isInert(definition: SyntaxNode): boolean {
    if (field(definition, "type_parameters")) return false;
    if (!decoratorsOf(definition).every((decorator) => this.isWrapper(decorator))) return false;
    return definition.type === "class_definition" ? this.#isInertClass(definition) : this.#isInertFunction(definition);
  }

  /** Whether a decorator only wraps what it is given, and registers it nowhere. */
  isWrapper(decorator: SyntaxNode): boolean {
    const head = decoratorHead(decorator);
    const options = namedChildren(field(namedChildren(decorator)[0], "arguments"));
    return WRAPPING_DECORATORS.has(this.#bindings.fullNameOf(head)) && this.#startsBound(head!) &&
      options.every((option) => this.#isInertValue(field(option, "value") ?? option));
  }

  usesUnionOperator(definition: SyntaxNode): boolean {
    const isSkipped = (node: SyntaxNode): boolean =>
      node.field === "body" && node.parent!.type === "function_definition";
    return this.#evaluatesAnnotations && descendants(definition, isSkipped).some(({ type }) => type === "|");
  }

  #namesBoundBy(statement: SyntaxNode): string[] {
    const imported = pythonNames.importsAt(statement, this.syntax).flatMap(({ local }) => local ?? []);
    const isDefinition = statement.type.endsWith("_definition");
    const [assignment] = statement.children;
    const assigned = assignment && field(assignment, "right") && pythonNames.assignedBy(assignment);
    const name = isDefinition ? field(field(statement, "definition") ?? statement, "name") : assigned;
    return name ? [this.syntax.textOf(name)] : imported;
  }

  #isInertFunction(definition: SyntaxNode): boolean {
    const parameters = namedChildren(field(definition, "parameters"));
    return this.#isInertAnnotation(field(definition, "return_type")) &&
      parameters.every((it) => this.#isInertAnnotation(field(it, "type")) && this.#isInertValue(field(it, "value")));
  }

  #isInertClass(definition: SyntaxNode): boolean {
    const bases = namedChildren(field(definition, "superclasses"));
    const isExisting = (base: SyntaxNode): boolean => {
      const name = this.#bindings.fullNameOf(base);
      return PLAIN_BASES.has(name) || OPEN_BASES.has(name) ? this.#startsBound(base) : this.#exists(base);
    };
    // Two bases can conflict.
    if (bases.length > 1 || !bases.every(isExisting)) return false;
    const statements = namedChildren(field(definition, "body")).filter((statement) => {
      const isMethod = (field(statement, "definition") ?? statement).type === "function_definition";
      return !isMethod && statement.type !== "pass_statement" && !docstringOwner(statement, this.syntax);
    });
    const attributes = statements.map((statement) => statement.children[0]!);
    const fields = attributes.filter((attribute) => field(attribute, "type"));
    // A dataclass refuses fields in the wrong order, also across its bases, and mutable defaults.
    const isDataClass = decoratorsOf(definition).length > 0;
    if (!defaultsComeLast(fields) || (isDataClass && bases.length > 0)) return false;
    // An enum or a named tuple refuses a name that comes twice, and some that start with an underscore.
    const names = attributes.map((attribute) => this.syntax.textOf(pythonNames.assignedBy(attribute)));
    if (bases.length > 0 && names.some((name, at) => name.startsWith("_") || names.indexOf(name) < at)) return false;
    return attributes.every((attribute) => this.#isInertAttribute(attribute, isDataClass));
  }

  #isInertAttribute(attribute: SyntaxNode, isInDataClass: boolean): boolean {
    if (attribute.type === "ellipsis") return true;
    const value = field(attribute, "right");
    if (isInDataClass && /^(list|set|dictionary)$/.test(value?.type ?? "")) return false;
    // Python acts on names such as `__slots__` as it defines the class.
    const name = this.syntax.textOf(pythonNames.assignedBy(attribute));
    if (name === "" || name.startsWith("__")) return false;
    return this.#isInertAnnotation(field(attribute, "type")) && this.#isInertValue(value);
  }

  #isInertValue(node: SyntaxNode | undefined): boolean {
    if (!node || LITERAL.test(node.type)) return true;
    if (node.type === "string") return !node.children.some(({ type }) => type === "interpolation");
    if (node.type === "unary_operator") return /^(integer|float)$/.test(field(node, "argument")!.type);
    if (node.type === "lambda") return !this.syntax.textOf(field(node, "parameters")).includes("=");
    if (CONTAINER.test(node.type)) return namedChildren(node).every((item) => this.#isInertValue(item));
    return this.#exists(node);
  }

  #isInertAnnotation(node: SyntaxNode | undefined): boolean {
    if (!node || !this.#evaluatesAnnotations) return true;
    const [first, ...others] = namedChildren(node);
    if (node.type === "type" || node.type === "list") {
      return namedChildren(node).every((it) => this.#isInertAnnotation(it));
    }
    if (node.children.some(({ type }) => type === "|")) {
      // `"Node" | None` fails, since a string has no `|`.
      return [first!, ...others].every((side) =>
        !/^["']/.test(this.syntax.textOf(side)) && this.#isInertAnnotation(side)
      );
    }
    if (node.type !== "subscript" && node.type !== "generic_type") return this.#isInertValue(node);
    const name = this.#bindings.fullNameOf(first);
    const parameters = node.type === "subscript" ? others : namedChildren(others[0]);
    if (!GENERIC_TYPES.has(name) || !this.#startsBound(first!)) return false;
    const expectedCount = PARAMETER_COUNTS[name] ?? parameters.length;
    return parameters.length === expectedCount && parameters.every((parameter) => this.#isInertAnnotation(parameter));
  }

  /** Whether looking up this name, or chain of names, is sure to succeed at its place in the file. */
  #exists(node: SyntaxNode): boolean {
    if (EXISTING_NAMES.has(this.#bindings.fullNameOf(node))) return this.#startsBound(node);
    return node.type === "identifier" && (this.#boundFrom.get(this.syntax.textOf(node)) ?? Infinity) <= node.start;
  }

  /** For a known name: it is built in, or the import that it comes from has surely happened. */
  #startsBound(chain: SyntaxNode): boolean {
    if (!this.#bindings.fullNameOf(chain).includes(".")) return true;
    const [first = ""] = this.syntax.textOf(chain).split(".");
    return (this.#boundFrom.get(first) ?? Infinity) <= chain.start;
  }
}

function defaultsComeLast(fields: SyntaxNode[]): boolean {
  const first = fields.findIndex((assignment) => field(assignment, "right"));
  return first < 0 || fields.slice(first).every((assignment) => field(assignment, "right"));
}
