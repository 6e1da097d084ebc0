// What one cell of a table of results holds.

import { clip } from "../../base/text.ts";
import { namesSecret } from "../execute/secrets/names.ts";
import { MASK, maskText } from "../execute/secrets/text.ts";
import { BadRow } from "../values/parsed.ts";
import { isRecord, storeValue, typed } from "../values/value.ts";

/** As in the ledger, NaN and the infinities are text. */
export type Scalar = string | number | boolean | null;
export type Settings = Record<string, Scalar>;

const CELL_BYTES_MAX = 200;
const DEPTH_MAX = 6;
/** A long run of letters with digits among them is a key far more often than a setting. */
const LIKE_A_KEY = /(?<![A-Za-z\d])(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{20,}/g;

/** A value as a table may show it. Tables get published, so whatever looks like a secret is masked. */
export function scalarOf(name: string, value: unknown): Scalar {
  if (typeof value === "boolean" || value === null) return value;
  if (namesSecret(name)) return MASK;
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  const stored = typeof value === "string" ? value : storeValue(value).value;
  const text = typeof stored === "string" ? stored : JSON.stringify(stored);
  return clip(maskText(text).replace(LIKE_A_KEY, MASK), CELL_BYTES_MAX);
}

/** A setting that was typed as text, so that `0.10` and `1e-1` are one setting, as are `True` and `true`. */
export function settingOf(name: string, text: string): Scalar {
  return scalarOf(name, /^(true|false)$/i.test(text) ? text.toLowerCase() === "true" : typed(text));
}

/** The fields of nested records, under dotted names. A list is one value. */
export function leavesOf(node: unknown, name = "", depth = 0): [name: string, value: unknown][] {
  if (node instanceof BadRow) return [];
  if (!isRecord(node) || depth > DEPTH_MAX) return name === "" ? [] : [[name, node]];
  return Object.entries(node).flatMap(([field, value]) =>
    leavesOf(value, name ? `${name}.${field}` : field, depth + 1)
  );
}

/** A field that the record itself has: a setting may well be named `constructor`. */
export function fieldOf(record: Settings, name: string): Scalar | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}

/** Numbers in their order, then texts, then what is missing. */
export function compareScalars(a: Scalar | undefined, b: Scalar | undefined): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  if (rankOf(a) !== rankOf(b)) return rankOf(a) - rankOf(b);
  if (String(a) === String(b)) return 0;
  return String(a) < String(b) ? -1 : 1;
}

function rankOf(value: Scalar | undefined): number {
  if (typeof value === "number") return 0;
  return value === undefined ? 2 : 1;
}
