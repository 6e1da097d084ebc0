// The kinds of argument that operations take. They are `zod/mini` schemas; wrap any other in `deferred`.

import * as z from "zod/mini";
import { LINE_CHARS_MAX, LIST_ITEMS_MAX, NAME_CHARS_MAX, NOTE_CHARS_MAX } from "../base/limits.ts";
import { oneLine } from "../base/text.ts";

/** A schema that is built when first used: a command loads the fields of every operation, and needs those of one. */
export function deferred<Schema extends z.ZodMiniType>(build: () => Schema, description?: string): Schema {
  let built: Schema | undefined;
  const schema = new Proxy({} as Schema, { get: (_, key) => Reflect.get(built ??= build(), key) });
  if (description) z.globalRegistry.add(schema, { description });
  return schema;
}

const optionals = new WeakSet<object>();

export function optional<Schema extends z.ZodMiniType>(schema: Schema): z.ZodMiniOptional<Schema> {
  const field = deferred(() => z.optional(schema));
  optionals.add(field);
  return field;
}

/** Whether the field came from `optional`. Asking does not build it. */
export function isOptional(schema: z.ZodMiniType): boolean {
  return optionals.has(schema);
}

const notBlank = (): z.core.$ZodCheck<string> => z.refine<string>((text) => text.trim() !== "", "is blank");
const onOneLine = (): z.core.$ZodCheck<string> => z.overwrite(oneLine);

type TextField = z.ZodMiniString<string>;

function textField(description: string, charsMax: number, ...more: (() => z.core.$ZodCheck<string>)[]): TextField {
  // Counts characters as people do, and stays out of the JSON Schema, where every byte costs an agent tokens.
  const fits = (text: string): boolean =>
    text.length <= charsMax || (text.length <= 2 * charsMax && [...text].length <= charsMax);
  return deferred(() =>
    z.string().check(
      z.refine(fits, { error: `is longer than ${charsMax} characters`, abort: true }),
      // A lone surrogate has no UTF-8 form, so it would not read back as it was written.
      z.overwrite((text) => text.toWellFormed()),
      ...more.map((check) => check()),
    ), description);
}

/** Text of any shape, kept exactly; it may be blank. On the command line, `-` reads it from standard input. */
export function anyText(description: string, charsMax = NOTE_CHARS_MAX): TextField {
  return textField(description, charsMax);
}

/** As `anyText`, but not blank. */
export function text(description: string, charsMax = NOTE_CHARS_MAX): TextField {
  return textField(description, charsMax, notBlank);
}

/** Text that is stored on one line: line breaks become spaces. It may be blank. */
export function anyLine(description: string, charsMax = LINE_CHARS_MAX): TextField {
  return textField(description, charsMax, onOneLine);
}

/** As `anyLine`, but not blank. */
export function line(description: string, charsMax = LINE_CHARS_MAX): TextField {
  return textField(description, charsMax, onOneLine, notBlank);
}

/** An id or a unique prefix of one, or a short name. */
export function id(description: string): TextField {
  return line(description, NAME_CHARS_MAX);
}

export function flag(description: string): z.ZodMiniOptional<z.ZodMiniBoolean<boolean>> {
  return optional(deferred(z.boolean, description));
}

export function integer(description: string, min = 0, max?: number): z.ZodMiniNumberFormat {
  return deferred(() => z.int().check(z.minimum(min), ...max === undefined ? [] : [z.maximum(max)]), description);
}

export function number(description: string, min = 0): z.ZodMiniNumber<number> {
  return deferred(() => z.number().check(z.minimum(min)), description);
}

export function choice<const Values extends readonly string[]>(
  description: string,
  values: Values,
): z.ZodMiniEnum<z.core.util.ToEnum<Values[number]>> {
  return deferred(() => z.enum(values), description);
}

/** On the command line, a flag that may be repeated, or the remaining words. */
export function list<Item extends z.ZodMiniType>(
  item: Item,
  itemsMax = LIST_ITEMS_MAX,
  description?: string,
): z.ZodMiniArray<Item> {
  const fits = (items: unknown[]): boolean => items.length <= itemsMax;
  return deferred(() => z.array(item).check(z.refine(fits, `has more than ${itemsMax} items`)), description);
}

/** An object with these fields and no others. On the command line it is given as JSON. */
export function object<Fields extends Record<string, z.ZodMiniType>>(
  fields: Fields,
  description?: string,
): z.ZodMiniObject<Fields, z.core.$strict> {
  return deferred(() => z.strictObject(fields), description);
}

/**
 * Items of a numbered list, each named by its number or its text. It is listed as a list of text, but callers also
 * send numbers, one item without a list, and several numbers in one text.
 */
export function numberedItems(description: string): z.ZodMiniPipe<z.ZodMiniTransform, z.ZodMiniArray<TextField>> {
  function asTexts(item: unknown): unknown {
    if (typeof item === "number") return String(item);
    const isNumbers = typeof item === "string" && /^[\d\s,"[\]]+$/.test(item);
    return isNumbers ? item.match(/\d+/g) ?? item : item;
  }
  const asList = (given: unknown): unknown => given === undefined ? given : [given].flat().flatMap(asTexts);
  return deferred(() => z.pipe(z.transform(asList), list(line(description))));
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
  // A conversion of the input has no type of its own.
  if (def.type === "pipe" && def.in._zod.def.type === "transform") return factsOf(def.out);
  const inner = wrappedSchema(def);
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

/** The schema inside an optional, a list or a pipe. */
function wrappedSchema(def: z.core.$ZodTypes["_zod"]["def"]): z.core.$ZodType | undefined {
  if ("innerType" in def) return def.innerType;
  if ("element" in def) return def.element;
  return "in" in def ? def.in : undefined;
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
