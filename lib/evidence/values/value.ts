import { CockpitError } from "../../base/errors.ts";
import { hashText } from "../../base/hash.ts";
import { STORED_VALUE_BYTES_MAX, VALUE_DEPTH_MAX } from "../../base/limits.ts";
import { byteLength, clip } from "../../base/text.ts";

/** A cited value as the ledger keeps it. */
export interface StoredValue {
  /** Plain JSON. What JSON cannot hold (NaN, a huge integer, an overlong value) is kept as text. */
  value: unknown;
  /** Equal for equal values, whatever the key order or the number of trailing zeros. Compare with `isSameValue`. */
  digest: string;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

function canonical(value: unknown, depth = 0): string {
  if (depth > VALUE_DEPTH_MAX) {
    const message = `The cited value nests deeper than ${VALUE_DEPTH_MAX} levels`;
    throw new CockpitError("too_large", message, "Cite a field inside it, or the whole file");
  }
  if (typeof value === "number" || typeof value === "bigint") return String(value);
  if (Array.isArray(value)) return `[${value.map((item) => canonical(item, depth + 1)).join(",")}]`;
  if (!isRecord(value)) return JSON.stringify(value ?? null);
  const fields = Object.keys(value).sort().map((key) => `${JSON.stringify(key)}:${canonical(value[key], depth + 1)}`);
  return `{${fields.join(",")}}`;
}

export function digestOf(value: unknown): string {
  return hashText(canonical(value));
}

export function storeValue(value: unknown): StoredValue {
  const text = canonical(value);
  const digest = hashText(text);
  if (byteLength(text) > STORED_VALUE_BYTES_MAX) {
    return { value: clip(typeof value === "string" ? value : text, STORED_VALUE_BYTES_MAX), digest };
  }
  const plain = JSON.stringify(value ?? null, (_key, item) => {
    return typeof item === "bigint" || (typeof item === "number" && !Number.isFinite(item)) ? String(item) : item;
  });
  return { value: JSON.parse(plain), digest };
}

/** The digests of 0,9 and 0.9 in a table differ, since a digest is made of a cell's text. */
export function isSameValue(a: Partial<StoredValue>, b: Partial<StoredValue>): boolean {
  return a.digest === b.digest || (typeof a.value === "number" && a.value === b.value);
}

/** Whether a stored value is only the start of the real one. */
export function isPreview(value: unknown): boolean {
  return typeof value === "string" && value.endsWith("…");
}

/** A stored value on one short line. */
export function showValue(value: unknown, bytesMax = 120): string {
  const isNonFinite = typeof value === "string" && /^(NaN|-?Infinity)$/.test(value);
  return clip(isNonFinite ? value : JSON.stringify(value) ?? "nothing", bytesMax);
}

/** A cell or a match is a number when it is written as one, so that `0.90` and `0.9` are one value and `007` stays an id. */
export function typed(text: string): string | number | bigint {
  if (!/^[+-]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(text)) return text;
  const number = Number(text);
  return /^[+-]?\d+$/.test(text) && !Number.isSafeInteger(number) ? BigInt(text) : number;
}
