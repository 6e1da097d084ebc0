// jsonc-parser's own `modify` reformats neighbouring lines and drops comments beside what it removes,
// so it only locates here, and each edit is a splice.
import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { lineEndOf } from "../../base/text.ts";
import { leaveAlone, splice } from "./wiring.ts";

export type JsonPath = (string | number)[];

const EMPTY_DOCUMENT = "{}\n";

/** The value at `path`, in JSON that may have comments and trailing commas. */
export function valueAt(text: string, path: JsonPath): unknown {
  const node = nodesAlong(text, path)[path.length];
  return node && getNodeValue(node);
}

/** Sets the value at `path`, creating what leads to it. An index past the end of a list appends. */
export function setValue(text: string, path: JsonPath, value: unknown): string {
  if (text.trim() === "") text = EMPTY_DOCUMENT;
  const nodes = nodesAlong(text, path);
  const deepest = nodes.at(-1)!;
  const [key, ...rest] = path.slice(nodes.length - 1);
  if (key === undefined) {
    return getNodeValue(deepest) === value ? text : splice(text, deepest.offset, endOf(deepest), JSON.stringify(value));
  }
  const nested = rest.reduceRight((inner, step) => typeof step === "number" ? [inner] : { [step]: inner }, value);
  return insertMember(text, deepest, typeof key === "string" ? `${JSON.stringify(key)}: ` : "", nested);
}

/** Removes the value at `path` and each container that this leaves empty. An empty document becomes "". */
export function removeValue(text: string, path: JsonPath): string {
  const node = nodesAlong(text, path)[path.length];
  if (!node) return text;
  const member = node.parent!.type === "property" ? node.parent! : node;
  const container = member.parent!;
  const cut = cutMember(text, member);
  const inside = cut.slice(container.offset + 1, endOf(container) - 1 - (text.length - cut.length));
  if (inside.trim() !== "") return cut;
  if (path.length > 1) return removeValue(cut, path.slice(0, -1));
  return /^\s*\{\s*\}\s*$/.test(cut) ? "" : cut;
}

/** The root, then the node at each step of `path` for as long as there is one. */
function nodesAlong(text: string, path: JsonPath): Node[] {
  if (text.trim() === "") return [];
  const errors: ParseError[] = [];
  let node = parseTree(text, errors, { allowTrailingComma: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw leaveAlone(`It is not valid JSON (${printParseErrorCode(errors[0].error)} on line ${line})`);
  }
  const nodes: Node[] = [];
  for (const [depth, step] of path.entries()) {
    if (!node) return nodes;
    const expected = typeof step === "number" ? "array" : "object";
    const name = depth === 0 ? "Its top level" : `"${path.slice(0, depth).join(".")}"`;
    if (node.type !== expected) throw leaveAlone(`${name} is not an ${expected}`);
    nodes.push(node);
    // Of duplicate keys, the last is the one that clients read.
    node = typeof step === "number"
      ? node.children![step]
      : node.children!.findLast((property) => property.children?.[0]?.value === step)?.children?.[1];
  }
  return node ? [...nodes, node] : nodes;
}

function insertMember(text: string, container: Node, label: string, value: unknown): string {
  const last = container.children!.at(-1);
  const close = endOf(container) - 1;
  if (last && !text.slice(container.offset, close).includes("\n")) {
    return splice(text, endOf(last), endOf(last), `, ${label}${JSON.stringify(value)}`);
  }
  const eol = lineEndOf(text);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, container.offset);
  const inner = last ? indentAt(text, last.offset) : outer + step;
  const member = `\n${label}${laidOut(value, step)}`.replaceAll("\n", eol + inner);
  // After any closing comment, which thus stays beside the line that it describes.
  const at = text.slice(0, close).trimEnd().length;
  if (!last) return splice(text, at, close, member + eol + outer);
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${member},`);
  return splice(splice(text, at, at, member), endOf(last), endOf(last), ",");
}

/** With a list of strings on one line, as formatters have it. */
function laidOut(value: unknown, step: string): string {
  return JSON.stringify(value, null, step).replace(/\[\n\s*((?:".*",?\n\s*)+)\]/g, (_list, items: string) => {
    return `[${items.trim().split(/\n\s*/).join(" ")}]`;
  });
}

function cutMember(text: string, member: Node): string {
  const siblings = member.parent!.children!;
  const previous = siblings[siblings.indexOf(member) - 1];
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous));
  const before = text.slice(0, member.offset);
  // Keep the line end before the member if it ends a `//` comment, or the comment would take in what follows.
  const closesComment = /\/\/.*\s*$/.test(before) && !/^,?[ \t]*\r?\n/.test(text.slice(endOf(member)));
  const start = closesComment ? before.length : before.replace(/(?<![ \t])[ \t]*(\r?\n[ \t]*)?$/, "").length;
  if (comma === undefined) return splice(text, start, endOf(member), "");
  // Of two cuts the later one is made first, so that the offsets of the other still hold.
  if (comma < start) return splice(splice(text, start, endOf(member), ""), comma, comma + 1, "");
  return splice(splice(text, comma, comma + 1, ""), start, endOf(member), "");
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))![0];
}

function endOf(node: Node): number {
  return node.offset + node.length;
}
