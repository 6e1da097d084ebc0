import { CockpitError } from "../../base/errors.ts";
import { nearest } from "../../base/suggest.ts";
import { clip, plural } from "../../base/text.ts";
import { readNumber } from "./notation.ts";
import { BadRow, type Document, type Step } from "./parsed.ts";
import { isRecord, typed } from "./value.ts";

/** A way down from one node, and what is left of the key after it. */
interface Move {
  step: Step;
  rest: string;
}

function child(node: unknown, step: Step): unknown {
  if (Array.isArray(node)) return typeof step === "number" ? node[step] : undefined;
  return isRecord(node) && Object.hasOwn(node, step) ? node[step] : undefined;
}

/** The value at `steps`, or undefined. */
export function valueAt(root: unknown, steps: readonly Step[]): unknown {
  return steps.reduce(child, root);
}

/** Splits off the first part of a key: `[…]`, or a name up to the next dot or bracket. */
function firstPart(key: string): { part: string; bracketed: boolean; rest: string } {
  const [whole, quoted, bracketed, bare] = key.match(/^(?:\[["'](.*?)["']\]|\[([^\]]*)\]|([^.[]*))\.?/)!;
  return { part: quoted ?? bracketed ?? bare!, bracketed: bare === undefined, rest: key.slice(whole.length) };
}

/** Names may hold dots and brackets, so every name that starts the key is a way down, the longest first. */
function fieldMoves(node: Record<string, unknown>, key: string): Move[] {
  const ends = [...Array.from(key.matchAll(/[.[]/g), (match) => match.index), key.length].reverse();
  const moves = ends.map((end) => ({ step: key.slice(0, end), rest: key.slice(end).replace(/^\./, "") }));
  const { part, bracketed, rest } = firstPart(key);
  if (bracketed) moves.push({ step: part, rest });
  return moves.filter(({ step }) => Object.hasOwn(node, step));
}

export function rowsWhere(rows: unknown[], conditions: [field: string, wanted: string][], firstRow: number): number[] {
  const fits = (row: unknown): boolean =>
    conditions.every(([field, wanted]) => {
      const cell = child(row, field);
      const number = typeof cell === "string" ? readNumber(cell) : cell;
      return cell !== undefined && (String(cell) === wanted || number === typed(wanted));
    });
  return rows.flatMap((row, index) => index >= firstRow && fits(row) ? [index] : []);
}

/** By index, by `[field=value]`, by a table's row label, or straight into the only row. */
function rowMoves(rows: unknown[], key: string, firstRow: number, labelColumn?: string): Move[] {
  const { part, bracketed, rest } = firstPart(key);
  if (/^-?\d+$/.test(part)) {
    const index = Number(part) < 0 ? rows.length + Number(part) : Number(part);
    return index in rows ? [{ step: index, rest }] : [];
  }
  const conditions = bracketed && part.includes("=")
    ? part.split(",").map((condition) => condition.split(/=(.*)/s, 2).map((side) => side.trim()) as [string, string])
    : [[labelColumn ?? "", part] as [string, string]];
  const found = rowsWhere(rows, conditions, firstRow);
  if (found.length > 1) {
    const message = `"${part}" fits ${found.length} rows (${clip(found.join(", "), 60)})`;
    throw new CockpitError("refused", message, "Add a condition, as in [model=a,seed=1].acc, or give the row's index");
  }
  if (found.length === 1) return [{ step: found[0]!, rest }];
  return rows.length - firstRow === 1 && isRecord(rows[firstRow]) ? [{ step: firstRow, rest: key }] : [];
}

function followPointer(root: unknown, pointer: string): Step[] | undefined {
  const steps: Step[] = [];
  let node = root;
  for (const token of pointer.split("/").slice(1)) {
    const step = Array.isArray(node) && /^\d+$/.test(token)
      ? Number(token)
      : token.replaceAll("~1", "/").replaceAll("~0", "~");
    node = child(node, step);
    if (node === undefined) return undefined;
    steps.push(step);
  }
  return steps;
}

function followKey(document: Document, node: unknown, key: string, firstRow: number): Step[] | undefined {
  if (node instanceof BadRow) {
    throw new CockpitError("refused", `Cannot read that row: ${node.problem}`, "Cite it with --match PATTERN");
  }
  if (key === "") return [];
  let moves: Move[] = [];
  if (Array.isArray(node)) moves = rowMoves(node, key, firstRow, document.labelColumn);
  else if (isRecord(node)) moves = fieldMoves(node, key);
  for (const { step, rest } of moves) {
    const steps = followKey(document, child(node, step), rest, 0);
    if (steps) return [step, ...steps];
  }
}

/** Some keys that do exist, shallowest first; of a list, only its last item is opened. */
function sampleKeys(root: unknown, count: number): string[] {
  const keys: string[] = [];
  const queue: [key: string, node: unknown][] = [["", root]];
  for (const [key, node] of queue) {
    if (Array.isArray(node) && node.length > 0) queue.push([`${key}[${node.length - 1}]`, node.at(-1)]);
    else if (isRecord(node) && !(node instanceof BadRow)) {
      for (const name of Object.keys(node).slice(0, count)) queue.push([key ? `${key}.${name}` : name, node[name]]);
    } else if (key) keys.push(key);
    if (keys.length >= count || queue.length > count * 10) break;
  }
  return keys;
}

function missingKey(document: Document, key: string, name: string): CockpitError {
  const keys = sampleKeys(document.root, 2000);
  const dotted = key.replace(/^\//, "").replaceAll("/", ".");
  const leaf = (path: string): string => path.slice(path.lastIndexOf(".") + 1);
  const nearLeaves = nearest(leaf(dotted), new Set(keys.map(leaf)));
  const near = new Set([...nearest(dotted, keys), ...keys.filter((other) => nearLeaves.includes(leaf(other)))]);
  const listed = (near.size > 0 ? [...near] : keys).slice(0, 6).map((other) => clip(other, 80)).join(", ");
  const rows = Array.isArray(document.root)
    ? `It has ${plural(document.root.length, "row")}: pick one as [0], [-1] or [field=value]. `
    : "";
  const hint = listed ? `${rows}${near.size > 0 ? "Nearest keys" : "Its keys include"}: ${listed}` : "It holds no keys";
  return new CockpitError("refused", `${name} has no key "${key}"`, hint);
}

/**
 * Where `key` leads: a dot path with indexes and row conditions, or a JSON Pointer.
 * Conditions pass over the rows before `firstRow`, which were there before the run appended its own.
 */
export function locateKey(document: Document, key: string, name: string, firstRow = 0): Step[] {
  const steps = followKey(document, document.root, key, firstRow) ??
    (key.startsWith("/") ? followPointer(document.root, key) : undefined);
  if (!steps) throw missingKey(document, key, name);
  return steps;
}
