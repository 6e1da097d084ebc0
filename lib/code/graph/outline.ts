import { DIALECTS } from "../dialects.ts";
import type { Import } from "../names.ts";
import { field, type Syntax, type SyntaxNode } from "../syntax.ts";
import { REST } from "../units.ts";

/** A use of a name: who uses it, the dotted name, and the line. The name starts with a dot where the object is unknown. */
export type Reference = [user: string, name: string, line: number];

/** What one file defines, imports and uses. It depends on that file's bytes alone, so it can be cached by their hash. */
export interface Outline {
  /** Functions, classes and top-level variables, by qualified name, with their lines. */
  definitions: [name: string, line: number][];
  imports: Import[];
  references: Reference[];
}

interface Place {
  /** The qualified name of the function, class or variable being defined here. */
  user: string;
  prefix: string;
  /** The parameters and variables of each enclosing function, which hide the file's own names. */
  locals: Set<string>[];
}

const NAMES = new Set([
  "identifier",
  "shorthand_property_identifier",
  "shorthand_property_identifier_pattern",
  "this",
  "super",
]);
const IMPORTS = new Set(["import_statement", "import_from_statement"]);
const OWN_OBJECTS = new Set(["self", "cls", "this"]);

export function outlineOf(syntax: Syntax): Outline {
  const dialect = DIALECTS[syntax.family];
  const { names } = dialect;
  const definitions = new Map<string, number>();
  const imports: Import[] = [];
  const uses: { place: Place; parts: string[]; node: SyntaxNode }[] = [];

  function enter(node: SyntaxNode, place: Place): Place {
    const inner = node.type === "decorated_definition" ? field(node, "definition")! : node;
    // A decorated definition was entered with its decorators.
    if (node.parent?.type === "decorated_definition" && node.field === "definition") return place;
    const site = dialect.functionAt(inner, syntax);
    const scope = site?.name ?? dialect.scopeName(inner, syntax);
    const name = scope ?? (place.user === REST ? syntax.textOf(names.assignedBy(node)) : "");
    if (!name) return place;
    const user = place.prefix + name;
    if (!definitions.has(user)) definitions.set(user, syntax.lineAt(inner.start));
    const locals = site ? [...place.locals, new Set<string>()] : place.locals;
    return { user, prefix: scope ? `${user}.` : place.prefix, locals };
  }

  function visit(node: SyntaxNode, outer: Place): void {
    if (!node.named) return;
    for (const found of names.importsAt(node, syntax)) imports.push(found);
    if (IMPORTS.has(node.type)) return;
    const place = enter(node, outer);
    const parts: string[] = [];
    let base = node;
    for (; base.type === names.access.type; base = field(base, "object")!) {
      parts.unshift(syntax.textOf(field(base, names.access.member)));
    }
    if (!NAMES.has(base.type)) {
      if (base === node) return node.children.forEach((child) => visit(child, place));
      uses.push({ place, parts: ["", ...parts], node });
      return visit(base, place);
    }
    const role = base === node ? names.roleOf(node) : "uses";
    if (role === "binds") place.locals.at(-1)?.add(syntax.textOf(node));
    if (role === "uses") uses.push({ place, parts: [syntax.textOf(base), ...parts], node });
  }

  visit(syntax.root, { user: REST, prefix: "", locals: [] });

  const imported = new Set(imports.map(({ local }) => local));
  const defined = new Set([...definitions.keys()].map((name) => name.slice(name.lastIndexOf(".") + 1)));
  const references = new Map<string, Reference>();
  for (const { place, parts, node } of uses) {
    const head = parts[0]!;
    const isHidden = place.locals.some((locals) => locals.has(head)) && !definitions.has(`${place.user}.${head}`);
    const mayBeTopLevel = head !== "" && !isHidden && (defined.has(head) || imported.has("*"));
    const isKnown = OWN_OBJECTS.has(head) || imported.has(head) || mayBeTopLevel;
    // Of what is done with an unknown object, only the calls of its methods are kept.
    const isMethodCall = parts.length > 1 && node.field === "function";
    if (!isKnown && !isMethodCall) continue;
    const name = isKnown ? parts.join(".") : `.${parts.at(-1)}`;
    const key = `${place.user} ${name}`;
    if (!references.has(key)) references.set(key, [place.user, name, syntax.lineAt(node.start)]);
  }
  return { definitions: [...definitions], imports, references: [...references.values()] };
}
