import type { Import, Names } from "../names.ts";
import { field, namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";

const BINDING_LISTS = /^((lambda_)?parameters|typed_parameter|pattern_list|\w+_pattern|as_pattern_target)$/;
const BINDING_FIELDS = /^(assignment\.left|for_(statement|in_clause)\.left|(\w+_parameter|named_expression)\.name)$/;

export const pythonNames: Names = {
  access: { type: "attribute", member: "attribute" },
  importsAt,
  assignedBy(node) {
    const target = node.type === "assignment" ? field(node, "left") : undefined;
    return target?.type === "identifier" ? target : undefined;
  },
  roleOf({ parent, field: role }) {
    if (parent!.type === "as_pattern") return "uses";
    if (BINDING_LISTS.test(parent!.type) || BINDING_FIELDS.test(`${parent!.type}.${role}`)) return "binds";
    return role === "name" ? "labels" : "uses";
  },
};

function importsAt(node: SyntaxNode, syntax: Syntax): Import[] {
  if (node.type === "call") return dynamicImport(node, syntax);
  if (node.type !== "import_statement" && node.type !== "import_from_statement") return [];
  const from = syntax.textOf(field(node, "module_name"));
  if (node.children.some((child) => child.type === "wildcard_import")) return [{ module: from, local: "*" }];
  return node.children.filter((child) => child.field === "name").flatMap((child): Import[] => {
    const alias = syntax.textOf(field(child, "alias"));
    const name = syntax.textOf(alias ? field(child, "name") : child);
    if (from) return [{ module: from, member: name, local: alias || name }];
    // `import a.b` loads `a.b` but binds `a`.
    const [top] = name.split(".") as [string];
    return alias ? [{ module: name, local: alias }] : [{ module: name }, { module: top, local: top }];
  });
}

function dynamicImport(call: SyntaxNode, syntax: Syntax): Import[] {
  if (!/(^|\.)(import_module|__import__)$/.test(syntax.textOf(field(call, "function")))) return [];
  const module = /^["']([\w.]+)["']$/.exec(syntax.textOf(namedChildren(field(call, "arguments"))[0]))?.[1];
  const local = syntax.textOf(pythonNames.assignedBy(call.parent!));
  return module ? [local ? { module, local } : { module }] : [];
}
