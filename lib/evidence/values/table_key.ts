// What a key means in a table, where neither the header nor the way to name a row is certain.

import { CockpitError } from "../../base/errors.ts";
import { locateKey, rowsWhere, valueAt } from "./key.ts";
import type { Document } from "./parsed.ts";
import { digestOf } from "./value.ts";

/** The row in which `key` finds something, if it does. */
function rowAt(table: Document, key: string): unknown {
  try {
    return valueAt(table.root, locateKey(table, key.normalize(), "").slice(0, 1));
  } catch (error) {
    if (!(error instanceof CockpitError)) throw error;
  }
}

function namesColumnOf(table: Document, key: string): boolean {
  const [row = {}] = table.root as object[];
  return Object.keys(row).some((column) => column !== "" && key.normalize().replace(/["']?\]$/, "").endsWith(column));
}

/**
 * The reading of a table in which `key` finds something, else the likeliest. The plainest reading is tried first, so
 * that a key in the ledger goes on reading the cell that it read. Any other document has one reading.
 */
export function readingFor(document: Document, key: string | undefined): Document {
  if (key === undefined || !document.otherReadings || rowAt(document, key)) return document;
  let likeliest: Document | undefined;
  for (const table of document.otherReadings()) {
    if (rowAt(table, key) || namesColumnOf(table, key)) return table;
    likeliest ??= table;
  }
  return likeliest ?? document;
}

/** `3.acc` or `gpt-3.5.acc` as a condition, if a row has such a label. A label that is a word may be in any column. */
function keyByLabel(table: Document, key: string): { label: string; key: string } | undefined {
  const rows = table.root as object[];
  const ends = [...Array.from(key.matchAll(/[.[]/g), (match) => match.index), key.length].reverse();
  for (const label of ends.filter((end) => end > 0).map((end) => key.slice(0, end))) {
    const columns = /^-?\d/.test(label) ? [table.labelColumn!] : Object.keys(rows[0] ?? {});
    const column = columns.find((name) => rowsWhere(rows, [[name, label]], 0).length > 0);
    if (column !== undefined) return { label, key: `[${column}=${label}]${key.slice(label.length)}` };
  }
}

/** A key that a person has just typed, in a form that can mean only one row. Refused if it can mean two. */
export function unambiguousKey(document: Document, key: string, name: string): string {
  if (!document.otherReadings) return key;
  const table = readingFor(document, key);
  const row = rowAt(table, key);
  const [likeliest] = document.otherReadings();
  const otherRow = table === document && likeliest && rowAt(likeliest, key);
  if (row && otherRow && digestOf(Object.values(row)) !== digestOf(Object.values(otherRow))) {
    const message = `"${key}" depends on whether the comment or title lines of ${name} count as rows`;
    throw new CockpitError("refused", message, `Name the row by a cell, as in [${likeliest.labelColumn}=VALUE].COLUMN`);
  }
  const byLabel = keyByLabel(table, key);
  if (!byLabel) return key;
  if (!row) return byLabel.key;
  // Only a key that starts with a number can be both a position and a label.
  if (!/^-?\d/.test(key) || rowAt(table, byLabel.key) === row) return key;
  const byPosition = key.replace(/^-?\d+/, "[$&]");
  throw new CockpitError(
    "refused",
    `"${key}" is ambiguous in ${name}: the row labelled ${byLabel.label} is not the row at that position`,
    `Write ${byLabel.key} for the label, or ${byPosition} for the position, which counts from 0`,
  );
}
