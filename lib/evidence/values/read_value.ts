import { CockpitError } from "../../base/errors.ts";
import { isNotebook } from "../../code/language.ts";
import { parseDocument } from "./document.ts";
import { locateKey, valueAt } from "./key.ts";
import type { Document, Step } from "./parsed.ts";
import { findMatches } from "./pattern.ts";
import { asSeen } from "./screen.ts";
import { readingFor } from "./table_key.ts";
import { digestOf, showValue, type StoredValue, storeValue } from "./value.ts";

/** Which part of a file is meant. With `match`, `key` is the index of one match among several. */
export interface Selector {
  key?: string;
  match?: string;
  /** In what a run printed, the value lies on standard error. */
  stream?: "stderr";
}

export interface Reading {
  value: unknown;
  /** The value as the ledger keeps it. */
  stored: StoredValue;
  /** Where the value lies, with every condition and negative index resolved. */
  at: Step[];
}

/** The tree in which `selector` looks. `name` gives the format, and names the file in messages. */
export async function openDocument(bytes: Uint8Array, name: string, selector: Selector): Promise<Document> {
  return readingFor(await parseBytes(bytes, name, selector.match), selector.key);
}

/** As `openDocument`, for any key. A table's header is still to be chosen, with `readingFor`. */
export async function parseBytes(bytes: Uint8Array, name: string, match: string | undefined): Promise<Document> {
  if (bytes.subarray(0, 1024).includes(0)) {
    const hint = "Write it as UTF-8, or cite the whole file by leaving out the key and the pattern";
    throw new CockpitError("refused", `${name} is binary or UTF-16, not UTF-8 text`, hint);
  }
  const text = new TextDecoder().decode(bytes).normalize();
  if (isNotebook(name)) {
    const { parseNotebook } = await import("./notebook.ts");
    return await parseNotebook(text, name, match?.normalize());
  }
  if (match === undefined) return await parseDocument(text, name);
  return await findMatches(name === "stdout" ? asSeen(text) : text, match.normalize(), name);
}

function locateOnlyMatch(matches: unknown[], name: string, firstRow: number): Step[] {
  const own = matches.slice(firstRow);
  if (own.length === 0) {
    const where = matches.length > 0 ? `what the run added to ${name}` : name;
    throw new CockpitError("refused", `The pattern matches nothing in ${where}`, "Check the pattern against the text");
  }
  if (own.some((match) => match !== own[0])) {
    const [first, last] = [own[0], own.at(-1)].map((match) => showValue(storeValue(match).value, 40));
    const message = `The pattern matches ${own.length} times in ${name}, with different values (${first} … ${last})`;
    throw new CockpitError("refused", message, "Narrow it, or pick one: --key=-1 is the last, --key 0 the first");
  }
  return [matches.length - 1];
}

/** The one value that `selector` names. Rows before `firstRow` are left out of any search. */
export function readValue(document: Document, name: string, selector: Selector, firstRow = 0): Reading {
  const at = selector.key === undefined
    ? locateOnlyMatch(document.root as unknown[], name, firstRow)
    : locateKey(document, document.plainKey?.(selector.key.normalize()) ?? selector.key.normalize(), name, firstRow);
  const value = valueAt(document.root, at);
  // Every undecodable byte reads as this one character, so an edit among them would go unseen.
  if (typeof value === "string" && value.includes("\ufffd")) {
    throw new CockpitError("refused", `That value in ${name} is not valid UTF-8`, "Write the file as UTF-8");
  }
  const withNumbers = document.withNumbers?.(at) ?? value;
  return { value: withNumbers, stored: { ...storeValue(withNumbers), digest: digestOf(value) }, at };
}
