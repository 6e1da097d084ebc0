import type { Import, Names } from "../names.ts";
import { descendants, field, namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";

const BINDING_LISTS = /^(formal_parameters|(object|array|rest)_pattern)$/;
const BINDING_FIELDS =
  /^(variable_declarator\.name|\w+\.(pattern|parameter)|(for_in_statement|\w*assignment_pattern)\.left|pair_pattern\.value)$/;

export const javascriptNames: Names = {
  access: { type: "member_expression", member: "property" },
  importsAt(node, syntax) {
    if (node.type === "import_statement") return imported(node, syntax);
    if (node.type === "export_statement") return exported(node, syntax);
    if (node.type === "assignment_expression") return exportedByCommonJs(node, syntax);
    return node.type === "call_expression" ? required(node, syntax) : [];
  },
  assignedBy(node) {
    const target = node.type === "variable_declarator" ? field(node, "name") : undefined;
    return target?.type === "identifier" ? target : undefined;
  },
  roleOf({ parent, field: role }) {
    if (BINDING_LISTS.test(parent!.type) || BINDING_FIELDS.test(`${parent!.type}.${role}`)) return "binds";
    const isExported = parent!.type.startsWith("export_");
    return isExported || (role === "name" && !parent!.type.startsWith("jsx_")) ? "labels" : "uses";
  },
};

function unquote(node: SyntaxNode | undefined, syntax: Syntax): string {
  return syntax.textOf(node).replace(/^["'`]|["'`]$/g, "");
}

/** What the specifiers of an import or export bind. */
function specified(statement: SyntaxNode, module: string, syntax: Syntax): Import[] {
  return descendants(statement, (node) => node.field === "declaration" || node.field === "value").flatMap((node) => {
    if (/^(im|ex)port_specifier$/.test(node.type)) {
      const member = unquote(field(node, "name"), syntax);
      return [{ module, member, local: unquote(field(node, "alias"), syntax) || member }];
    }
    if (node.type !== "identifier") return [];
    if (node.parent!.type === "import_clause") return [{ module, member: "default", local: syntax.textOf(node) }];
    return node.parent!.type.startsWith("namespace_") ? [{ module, local: syntax.textOf(node) }] : [];
  });
}

function imported(statement: SyntaxNode, syntax: Syntax): Import[] {
  const module = unquote(field(statement, "source"), syntax);
  return module ? [{ module }, ...specified(statement, module, syntax)] : [];
}

function exported(statement: SyntaxNode, syntax: Syntax): Import[] {
  const module = unquote(field(statement, "source"), syntax);
  const has = (type: string): boolean => statement.children.some((child) => child.type === type);
  if (has("*")) return [{ module, local: "*" }];
  if (!has("default")) return specified(statement, module, syntax);
  const value = field(statement, "declaration") ?? field(statement, "value");
  const name = value?.type === "identifier" ? value : field(value, "name");
  return name ? [{ module, member: syntax.textOf(name), local: "default" }] : [];
}

function exportedByCommonJs(assignment: SyntaxNode, syntax: Syntax): Import[] {
  const target = /^(?:module\.)?exports(?:\.(\w+))?$/.exec(syntax.textOf(field(assignment, "left")));
  const value = field(assignment, "right")!;
  if (!target) return [];
  if (value.type === "identifier") return [{ module: "", member: syntax.textOf(value), local: target[1] ?? "default" }];
  return namedChildren(value).filter((entry) => field(entry, "value")?.type === "identifier").map((pair) => (
    { module: "", member: syntax.textOf(field(pair, "value")), local: unquote(field(pair, "key"), syntax) }
  ));
}

/** `require("./a")` and `import("./a")`, with whatever the result is assigned to. */
function required(call: SyntaxNode, syntax: Syntax): Import[] {
  const [argument] = namedChildren(field(call, "arguments"));
  if (!/^(require|import)$/.test(syntax.textOf(field(call, "function"))) || argument?.type !== "string") return [];
  const module = unquote(argument, syntax);
  let parent = call.parent!.type === "await_expression" ? call.parent!.parent! : call.parent!;
  const member = syntax.textOf(field(parent, "property"));
  if (member) parent = parent.parent!;
  const target = parent.type === "variable_declarator" ? field(parent, "name") : undefined;
  if (target?.type === "identifier") return [{ module, local: syntax.textOf(target), ...member && { member } }];
  const picked = namedChildren(target).map((entry) => ({
    module,
    member: unquote(field(entry, "key") ?? entry, syntax),
    local: syntax.textOf(field(entry, "value") ?? entry),
  }));
  return [{ module }, ...picked];
}
