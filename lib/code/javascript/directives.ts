// What takes effect under a test runner although it is in a comment, or in a function that never runs.

import { hashText } from "../../base/hash.ts";
import { HASH_DIGITS } from "../digest.ts";
import { ancestor, descendants, field, namedChildren, type Syntax, type SyntaxNode } from "../syntax.ts";
import { DIRECTIVES, TYPE_DIRECTIVES, type UnitHashes } from "../units.ts";

/** Runners and their plugins search the whole text for these. */
const PRAGMA = /(@(vitest-|jest-|module-tag|flow\b|vite-ignore)|import\.meta\.vitest|\/[/*] *#(el)?(if|se|endif)).*/g;
/** Jest reads pragmas only from a comment that starts the file. */
const JEST_DOCBLOCK = /^\s*\/\*((?!\*\/)[^])*@jest-[^]*?\*\//;
/** Vitest moves these calls to the top of the file, and Vite resolves those imports as it transpiles. */
const EARLY_CALL = /^((vi|vitest)\.(mock|unmock|hoisted)|import\.meta\.glob|import)$/;
/** With the line that each applies to, which is the next one that is not blank or a line comment. */
const TYPE_PRAGMA = /(@ts-(?:expect-error|ignore)).*\n(?:\s*\/\/.*\n)*\s*(.*)|(@ts-(?:no)?check|\/\/\/\s*<.*)/g;

export function directives(syntax: Syntax): UnitHashes {
  return { [DIRECTIVES]: runnerDirectives(syntax), [TYPE_DIRECTIVES]: typeDirectives(syntax) };
}

function hashOf(parts: string[]): string {
  return parts.length === 0 ? "none" : hashText(parts.join("\0")).slice(0, HASH_DIGITS);
}

/** A hash of what transpilers and runners act on. */
function runnerDirectives(syntax: Syntax): string {
  const text = syntax.text.replaceAll("\r", "");
  const earlyCalls = syntax.nodes.filter((node) => {
    const callee = node.type === "call_expression" ? field(node, "function")! : undefined;
    return callee && callee.children.length <= 3 && EARLY_CALL.test(syntax.textOf(callee)) && isInFunction(node);
  });
  return hashOf([
    ...text.match(PRAGMA) ?? [],
    ...JEST_DOCBLOCK.exec(text)?.slice(0, 1) ?? [],
    ...earlyCalls.map((call) => syntax.textOf(call).replace(/\s|;|,(?=\s*[)}\]])/g, "").replaceAll("'", '"')),
    ...unusedImports(syntax),
  ]);
}

/** A hash of the comments that a type checker obeys. */
function typeDirectives(syntax: Syntax): string {
  const found = syntax.text.replaceAll("\r", "").matchAll(TYPE_PRAGMA);
  return hashOf(Array.from(found, ([, suppression, line, other]) => other ?? `${suppression} ${line}`));
}

function isInFunction(node: SyntaxNode): boolean {
  return ancestor(node, ({ type }) => /function|method/.test(type)) !== undefined;
}

/** TypeScript drops an import that no value uses. Its first use, anywhere in the file, makes that module load. */
function unusedImports(syntax: Syntax): string[] {
  const isImport = ({ type }: SyntaxNode): boolean => type === "import_statement";
  const imports = namedChildren(syntax.root).filter(isImport);
  if (imports.length === 0) return [];
  const namesIn = (nodes: SyntaxNode[]): Set<string> =>
    new Set(nodes.filter(({ type }) => /^(shorthand_property_)?identifier$/.test(type)).map((it) => syntax.textOf(it)));
  const used = namesIn(descendants(syntax.root, isImport));
  return imports.filter((statement) => namesIn(descendants(statement)).isDisjointFrom(used))
    .map((statement) => syntax.textOf(field(statement, "source")).slice(1, -1));
}
