import type { Dialect, FunctionSite } from "../dialect.ts";
import { descendants, field, namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";
import { canonicalPython } from "./canonical.ts";
import { hasCompileWarning } from "./compile_warnings.ts";
import { docstringOwner, isInertDocstring } from "./docstrings.ts";
import { pythonNames } from "./names.ts";
import { oldestPython } from "./oldest_version.ts";
import { isProseDocstring } from "./prose.ts";
import { pythonUsageRules } from "./usage_rules.ts";

/** Libraries that compile a function's bytecode or source, or send it to another machine. */
const SHIPPERS = /\b(numba|triton|taichi|warp|cython|cupy|ray|modal|pyspark|dask|distributed|cloudpickle|dill)\b/;
const SHIPPING_NAMES = /^(getsource|getsourcelines|__code__|jit|njit|autograph)$/;

export const python: Dialect = {
  names: pythonNames,
  oldestVersion: oldestPython,
  hasCompileWarning,
  pragmas,
  functionAt,
  scopeName: (node, syntax) => node.type === "class_definition" ? syntax.textOf(field(node, "name")) : undefined,
  canonical: canonicalPython,
  shipsCode: (syntax) => syntax.nodes.some((node) => isShipping(node, syntax)),
  usageRules: pythonUsageRules,
};

/** The `#!` line, and a declared encoding other than UTF-8. */
function pragmas(syntax: Syntax): string[] {
  const [first = "", second = ""] = syntax.text.split(/\r?\n/, 2);
  const found = first.startsWith("#!") ? [first.trim()] : [];
  for (const line of [first, second]) {
    const encoding = /^\s*#.*?coding[:=]\s*([-\w.]+)/.exec(line)?.[1];
    if (encoding && !/^utf-?8$/i.test(encoding)) found.push(encoding);
  }
  return found;
}

/** Lambdas are not units: they count with the code around them. */
function functionAt(node: SyntaxNode, syntax: Syntax): FunctionSite | undefined {
  const body = node.type === "function_definition" ? field(node, "body") : undefined;
  const first = body?.children[0];
  if (!body || !first) return undefined;
  const own = descendants(body, (inner) => inner.field === "body" && /^(function_|lambda)/.test(inner.parent!.type));
  // Calling a generator runs none of its body, and `nonlocal` is bound when the enclosing function is compiled.
  const traits = own.flatMap((inner) => {
    if (inner.type === "yield") return ["yield"];
    return inner.type === "nonlocal_statement" ? namedChildren(inner).map((name) => syntax.textOf(name)) : [];
  });
  // A decorator may read the docstring even if the function never runs.
  const mayBeRead = docstringOwner(first, syntax) && !isInertDocstring(first, syntax);
  const docstring = mayBeRead ? canonicalPython(first, syntax) : [];
  const flags = [...new Set(traits)].sort();
  return {
    name: syntax.textOf(field(node, "name")),
    whole: node.parent?.type === "decorated_definition" ? node.parent : node,
    body,
    traits: JSON.stringify([flags, docstring]),
    codeTraits: JSON.stringify([flags, mayBeRead && !isProseDocstring(first, syntax) ? docstring : []]),
  };
}

function isShipping(node: SyntaxNode, syntax: Syntax): boolean {
  if (node.type === "identifier") return SHIPPING_NAMES.test(syntax.textOf(node));
  if (node.type === "attribute") return /^(torch\.compile|tf\.function)$/.test(syntax.textOf(node));
  return /^import_(from_)?statement$/.test(node.type) && SHIPPERS.test(syntax.textOf(node));
}
