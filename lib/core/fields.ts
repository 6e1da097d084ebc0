// The kinds of argument that operations take. They are zod schemas, so any other `zod/mini` schema may stand beside them.

import * as z from "zod/mini";
import { LINE_CHARS_MAX, LIST_ITEMS_MAX, NAME_CHARS_MAX, NOTE_CHARS_MAX } from "../base/limits.ts";
import { oneLine } from "../base/text.ts";

export const optional = z.optional;

/** Counts characters as people do, and stays out of the JSON Schema, where every byte costs an agent tokens. */
function atMost(charsMax: number) {
  const fits = (text: string) =>
    text.length <= charsMax || (text.length <= 2 * charsMax && [...text].length <= charsMax);
  return z.refine<string>(fits, { error: `is longer than ${charsMax} characters`, abort: true });
}

const notBlank = z.refine<string>((text) => text.trim() !== "", "is blank");
// A lone surrogate has no UTF-8 form, so it would not read back as it was written.
const wellFormed = z.overwrite<string>((text) => text.toWellFormed());

/** Text of any shape, kept exactly; it may be blank. On the command line, `-` reads it from standard input. */
export function anyText(description: string, charsMax = NOTE_CHARS_MAX) {
  return z.string().check(atMost(charsMax), wellFormed, z.describe(description));
}

/** As `anyText`, but not blank. */
export function text(description: string, charsMax = NOTE_CHARS_MAX) {
  return anyText(description, charsMax).check(notBlank, z.describe(description));
}

/** Text that is stored on one line: line breaks become spaces. It may be blank. */
export function anyLine(description: string, charsMax = LINE_CHARS_MAX) {
  return anyText(description, charsMax).check(z.overwrite(oneLine), z.describe(description));
}

/** As `anyLine`, but not blank. */
export function line(description: string, charsMax = LINE_CHARS_MAX) {
  return anyLine(description, charsMax).check(notBlank, z.describe(description));
}

/** An id or a unique prefix of one, or a short name. */
export function id(description: string) {
  return line(description, NAME_CHARS_MAX);
}

export function flag(description: string) {
  return z.optional(z.boolean().check(z.describe(description)));
}

export function integer(description: string, min = 0, max = Number.MAX_SAFE_INTEGER) {
  return z.int().check(z.minimum(min), z.maximum(max), z.describe(description));
}

export function number(description: string, min = 0) {
  return z.number().check(z.minimum(min), z.describe(description));
}

export function choice<const Values extends readonly string[]>(description: string, values: Values) {
  return z.enum(values).check(z.describe(description));
}

/** On the command line, a flag that may be repeated, or the remaining words. */
export function list<Item extends z.ZodMiniType>(item: Item, itemsMax = LIST_ITEMS_MAX) {
  const fits = z.refine<unknown[]>((items) => items.length <= itemsMax, `has more than ${itemsMax} items`);
  return z.array(item).check(fits);
}

export interface FieldFacts {
  /** The JSON type of the value, or of each item of a list. */
  type: string;
  isList: boolean;
  required: boolean;
  description: string;
  choices?: string[];
}

/** What a front end needs to know to read a field from words, and to explain it. */
export function factsOf(schema: z.core.$ZodType): FieldFacts {
  const { def, optin } = (schema as z.core.$ZodTypes)._zod;
  const inner = "innerType" in def ? def.innerType : "element" in def ? def.element : "in" in def ? def.in : undefined;
  const facts = inner
    ? factsOf(inner)
    : { type: def.type === "enum" ? "string" : def.type, isList: false, description: "" };
  return {
    ...facts,
    ...(def.type === "enum" && { choices: Object.values(def.entries).map(String) }),
    isList: facts.isList || def.type === "array",
    required: optin === undefined,
    description: z.globalRegistry.get(schema)?.description ?? facts.description,
  };
}

/** A word of a command line or query as a value of `type`. One that is not stays as it is, and the gate says what was expected. */
export function fromWord(type: string, word: string): unknown {
  if (type === "string") return word;
  if (word.trim() !== "" && Number.isFinite(Number(word))) return Number(word);
  try {
    return JSON.parse(word);
  } catch {
    return word;
  }
}
