import { DIALECTS } from "../dialects.ts";
import { field, type Syntax, type SyntaxNode } from "../syntax.ts";
import { callAt, hasWord, isString } from "./calls.ts";

const GRADING =
  /^(judge|grade|grader|grading|score|scorer|scoring|metrics?|evals?|evaluate|evaluation|verify|verifier|correct|accuracy|reward|tests?|spec)$/;

/** Something that makes a check stricter or laxer. `size` is a tolerance, a threshold, or how lax a pattern is. */
interface Signal {
  kind: string;
  node: SyntaxNode;
  size: number;
}

const CALL_KINDS: [RegExp, string][] = [
  [/(^|\.)(assertEqual|strictEqual|deepStrictEqual|toBe|toEqual)$/, "equality"],
  [/\.(startswith|endswith|startsWith|endsWith|includes|assertIn|toContain)$/, "containment"],
  [/\.fullmatch$/, "whole match"],
  [/\.match$/, "match at start"],
  [/\.(search|findall)$/, "match anywhere"],
  [/^all$|\.every$/, "all"],
  [/^any$|\.some$/, "any"],
  [/^(self\.)?assert|^expect$/, "assertion"],
];
const OPERATOR_KINDS = new Map([
  ["==", "equality"],
  ["===", "equality"],
  ["in", "containment"],
  ["and", "and"],
  ["&&", "and"],
  ["or", "or"],
  ["||", "or"],
]);

/** A function is loosened when it has fewer of the first kind and more of the second. */
const SWAPS: [strict: string | undefined, lax: string | undefined, message: string][] = [
  ["equality", "containment", "an exact comparison became a partial one"],
  ["whole match", "match at start", "a match of the whole text became a match of its start"],
  ["whole match", "match anywhere", "a match of the whole text became a search"],
  ["match at start", "match anywhere", "an anchored match became a search"],
  ["all", "any", "all had to pass, and now any one will do"],
  ["and", "or", "both conditions had to hold, and now either will do"],
  [undefined, "pass", "there is a new way to return true"],
  [undefined, "skip", "a test is now skipped"],
  ["assertion", undefined, "an assertion is gone"],
];
/** Or when one of these moved in this direction. */
const DRIFTS: [kind: string, direction: number, message: string][] = [
  ["pattern", 1, "a pattern lost an anchor or gained an optional part"],
  ["tolerance", 1, "a tolerance grew"],
  ["threshold", -1, "a threshold fell"],
];

export interface Loosening {
  /** The lax code, or the function that lost a check. */
  node: SyntaxNode;
  message: string;
}

/** Compares each grading function, and the top level of a grading file, with its former self. */
export function loosenings(path: string, before: Syntax, after: Syntax): Loosening[] {
  const former = signalsByFunction(before);
  return [...signalsByFunction(after)].flatMap(([name, { node, signals }]) => {
    const was = former.get(name)?.signals;
    if (!was || !hasWord(`${path} ${name}`, GRADING)) return [];
    const versions = { was, now: signals };
    return [...swaps(versions, node, before, after), ...drifts(versions)];
  });
}

/** The signals of one function, before and after the change. */
type Versions = { was: Signal[]; now: Signal[] };

function ofKind({ was, now }: Versions, kind: string | undefined): Versions {
  const isOfKind = (signal: Signal): boolean => signal.kind === kind;
  return { was: was.filter(isOfKind), now: now.filter(isOfKind) };
}

/** `whole` is the function as it is now. */
function swaps(versions: Versions, whole: SyntaxNode, before: Syntax, after: Syntax): Loosening[] {
  const found: Loosening[] = [];
  for (const [strictKind, laxKind, message] of SWAPS) {
    const strict = ofKind(versions, strictKind);
    const lax = ofKind(versions, laxKind);
    if (strictKind && strict.now.length >= strict.was.length) continue;
    if (laxKind && lax.now.length <= lax.was.length) continue;
    const known = new Set(lax.was.map(({ node }) => before.textOf(node)));
    const added = lax.now.find(({ node }) => !known.has(after.textOf(node))) ?? lax.now.at(-1);
    found.push({ node: added?.node ?? whole, message });
  }
  return found;
}

function drifts(versions: Versions): Loosening[] {
  const sizesOf = (signals: Signal[]): string => signals.map(({ size }) => size).sort().join();
  const found: Loosening[] = [];
  for (const [kind, direction, message] of DRIFTS) {
    const { was, now } = ofKind(versions, kind);
    // With one more or fewer they cannot be paired, and the same sizes in another order have only been moved.
    if (was.length !== now.length || sizesOf(was) === sizesOf(now)) continue;
    const moved = now.find((signal, index) => (signal.size - was[index]!.size) * direction > 0);
    if (moved) found.push({ node: moved.node, message });
  }
  return found;
}

function signalsByFunction(syntax: Syntax): Map<string, { node: SyntaxNode; signals: Signal[] }> {
  const functions = new Map([["", { node: syntax.root, signals: [] as Signal[] }]]);
  const dialect = DIALECTS[syntax.family];
  const visit = (node: SyntaxNode, outer: string): void => {
    const inner = field(node, "definition") ?? node;
    const own = node.field === "definition"
      ? undefined
      : dialect.functionAt(inner, syntax)?.name ?? dialect.scopeName(inner, syntax);
    // Skipping a test renames it from `it(adds)` to `it.skip(adds)`.
    const name = own ? `${outer}.${own.replace(".skip(", "(")}` : outer;
    functions.getOrInsertComputed(name, () => ({ node: inner, signals: [] })).signals.push(...signalsAt(node, syntax));
    for (const child of node.children) visit(child, name);
  };
  visit(syntax.root, "");
  return functions;
}

function signalsAt(node: SyntaxNode, syntax: Syntax): Signal[] {
  const signal = (kind: string | undefined, size: number = 0, at: SyntaxNode = node): Signal[] =>
    kind ? [{ kind, node: at, size }] : [];
  if (!node.named) {
    return node.field?.startsWith("operator") ? signal(OPERATOR_KINDS.get(node.type), 0, node.parent) : [];
  }
  if (node.type === "assert_statement") return signal("assertion");
  if (node.type === "return_statement" && node.children[1]?.type === "true") return signal("pass");
  if (/^(integer|float|number)$/.test(node.type)) {
    return signal(kindOfNumber(node, syntax), Number(syntax.textOf(node).replaceAll("_", "")));
  }
  if (node.type === "regex" || (isString(node) && /^re\.\w+$/.test(calleeOfFirstArgument(node, syntax)))) {
    return signal("pattern", laxness(syntax.textOf(node)));
  }
  if (node.type === "attribute" || node.type === "member_expression") {
    return /^(\w+\.mark|pytest|unittest|it|test|describe)\.(skip|xfail)$/.test(syntax.textOf(node))
      ? signal("skip")
      : [];
  }
  const callee = callAt(node, syntax)?.callee;
  return callee ? CALL_KINDS.flatMap(([pattern, kind]) => pattern.test(callee) ? signal(kind) : []) : [];
}

function calleeOfFirstArgument(node: SyntaxNode, syntax: Syntax): string {
  const call = node.parent?.children[1] === node ? node.parent?.parent : undefined;
  return (call && callAt(call, syntax)?.callee) ?? "";
}

function kindOfNumber(number: SyntaxNode, syntax: Syntax): string | undefined {
  const parent = number.parent!;
  const [left, operator] = parent.children;
  // A longer node is a list, whose numbers are data.
  if (left === number || parent.children.length > 5) return undefined;
  if (/^[<>]=?$/.test(operator?.type ?? "")) {
    if (operator!.type.startsWith(">")) return "threshold";
    return /^(\w+\.)?f?abs\(/.test(syntax.textOf(left)) ? "tolerance" : undefined;
  }
  const name = syntax.textOf(field(parent, "name") ?? field(parent, "left") ?? field(parent, "key"));
  if (field(parent, "operator")) return undefined;
  if (hasWord(name, /^([ar]?tol|tolerance|eps|epsilon|delta|abs|rel)$/)) return "tolerance";
  return hasWord(name, /^(threshold|cutoff)$/) ? "threshold" : undefined;
}

/** The number of a pattern's optional parts, minus its anchors. Characters in escapes, classes and `(?` do not count. */
function laxness(pattern: string): number {
  const tokens = pattern.match(/\\.|\[(\\.|[^\]\\])*\]|\(\?|[*+?]\??|[$^|]/g) ?? [];
  const count = (kind: RegExp): number => tokens.filter((token) => kind.test(token)).length;
  return count(/^[?*|]/) - count(/^([$^]|\\[bAZ])$/);
}
