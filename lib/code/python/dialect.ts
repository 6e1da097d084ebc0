import type { Dialect, FunctionSite, Reflection } from "../dialect.ts";
import { descendants, field, namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";
import { canonicalPython } from "./canonical.ts";
import { docstringOwner, isInertDocstring } from "./docstrings.ts";
import { pythonNames } from "./names.ts";

/** Libraries that compile a function's bytecode or source, or send it to another machine. */
const SHIPPERS = /\b(numba|triton|taichi|warp|cython|cupy|ray|modal|pyspark|dask|distributed|cloudpickle|dill)\b/;
const SHIPPING_NAMES = /^(getsource|getsourcelines|__code__|jit|njit|autograph)$/;
const DOCSTRING_READERS = /^(__doc__|getdoc|doctest|pydoc|fire|ply)$/;
const VALUE_LISTS = new Set(["argument_list", "list", "tuple", "set", "keyword_argument", "pair"]);

export const python: Dialect = {
  names: pythonNames,
  isValid: (syntax) => syntax.nodes.every((node) => isValidNode(node, syntax)),
  pragmas(syntax) {
    const [first = "", second = ""] = syntax.text.split(/\r?\n/, 2);
    const encodings = [first, second].flatMap((line) => /^\s*#.*?coding[:=]\s*([-\w.]+)/.exec(line)?.[1] ?? []);
    return [...first.startsWith("#!") ? [first.trim()] : [], ...encodings.filter((name) => !/^utf-?8$/i.test(name))];
  },
  functionAt,
  scopeName: (node, syntax) => node.type === "class_definition" ? syntax.textOf(field(node, "name")) : undefined,
  canonical: canonicalPython,
  reflection,
};

function isValidNode(node: SyntaxNode, syntax: Syntax): boolean {
  if (node.type === "exec_statement") return false;
  if (node.type === "print_statement") return node.children.some((child) => child.type === "chevron");
  if (node.type !== "block" && node.type !== "module") return true;
  const statements = namedChildren(node);
  const indents = statements.map((child) => syntax.textBefore(child)).filter((before) => /^\s*$/.test(before));
  const expected = node.type === "module" ? "" : indents[0];
  return (statements.length > 0 || node.type === "module") && indents.every((indent) => indent === expected);
}

/** Lambdas are not units: they count with the code that they stand in. */
function functionAt(node: SyntaxNode, syntax: Syntax): FunctionSite | undefined {
  const body = node.type === "function_definition" ? field(node, "body") : undefined;
  if (!body) return undefined;
  const own = descendants(body, (inner) => inner.field === "body" && /^(function_|lambda)/.test(inner.parent!.type));
  // Calling a generator runs none of its body, and `nonlocal` is bound when the enclosing function is compiled.
  const traits = own.flatMap((inner) => {
    if (inner.type === "yield") return ["yield"];
    return inner.type === "nonlocal_statement" ? namedChildren(inner).map((name) => syntax.textOf(name)) : [];
  });
  const first = body.children[0]!;
  const isLive = docstringOwner(first, syntax) && !isInertDocstring(first, syntax);
  return {
    name: syntax.textOf(field(node, "name")),
    whole: node.parent?.type === "decorated_definition" ? node.parent : node,
    body,
    traits: JSON.stringify([[...new Set(traits)].sort(), isLive ? canonicalPython(first, syntax) : []]),
  };
}

function reflection(syntax: Syntax): Reflection {
  const documented = new Set<string>();
  const passed = new Set<string>();
  let [shipsCode, readsDocstrings] = [false, false];
  for (const node of syntax.nodes) {
    const name = field(docstringOwner(node, syntax), "name");
    if (name) documented.add(syntax.textOf(name));
    if (/^import_(from_)?statement$/.test(node.type)) shipsCode ||= SHIPPERS.test(syntax.textOf(node));
    if (node.type === "attribute") shipsCode ||= /^(torch\.compile|tf\.function)$/.test(syntax.textOf(node));
    if (node.type === "string_content") readsDocstrings ||= syntax.textOf(node) === "__doc__";
    if (node.type !== "identifier") continue;
    const word = syntax.textOf(node);
    shipsCode ||= SHIPPING_NAMES.test(word);
    readsDocstrings ||= DOCSTRING_READERS.test(word);
    const value = node.field === "attribute" ? node.parent! : node;
    if (value.field !== "name" && VALUE_LISTS.has(value.parent!.type)) passed.add(word);
  }
  return { shipsCode, readsDocstrings, documented: [...documented], passed: [...passed] };
}
