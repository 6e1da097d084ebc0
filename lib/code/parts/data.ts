// Data without its comments and layout. Parsers disagree on what `no` or `1e-3` is, and a program can see the order of
// keys, so both are kept as they were written.

import type { Node as JsonNode, ParseError } from "jsonc-parser";
import type { Document } from "yaml";
import { PARSED_DATA_BYTES_MAX } from "../../base/limits.ts";
import { Digest } from "../digest.ts";
import { type KeyTree, type Parts, WHOLE } from "./parts.ts";

/** A scalar is its type and its text. */
type Value = string | Value[] | { entries: [key: string, value: Value][]; notes?: string };

const READERS = { json: readJson, yaml: readYaml, toml: readToml };

export async function dataParts(format: keyof typeof READERS, bytes: Uint8Array): Promise<Parts | undefined> {
  if (bytes.length > PARSED_DATA_BYTES_MAX) return undefined;
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    // Many parsers refuse a byte order mark, so it counts in every hash.
    const mark = text.startsWith("\ufeff") ? "\ufeff" : "";
    const value = await READERS[format](text.slice(mark.length));
    if (value === undefined) return undefined;
    const hash = Digest.of(mark + JSON.stringify(value));
    return { all: { [WHOLE]: hash }, tree: keyTreeOf(value, hash, mark) };
  } catch {
    // It is not UTF-8, does not parse, or is nested too deep.
    return undefined;
  }
}

function keyTreeOf(value: Value, wholeHash: string, mark: string): KeyTree {
  const text = mark + JSON.stringify(value);
  // A value such as `${train.rate}` draws on other parts of the file.
  const hash = text.includes("${") ? wholeHash : Digest.of(text);
  if (typeof value === "string" || Array.isArray(value)) return { hash };
  return {
    hash,
    keys: Object.fromEntries(value.entries.map(([key, inner]) => [key, keyTreeOf(inner, wholeHash, mark)])),
  };
}

async function readJson(text: string): Promise<Value | undefined> {
  const { parseTree } = await import("jsonc-parser");
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { disallowComments: true });
  const valueOf = ({ type, value, offset, length, children = [] }: JsonNode): Value => {
    if (type === "array") return children.map(valueOf);
    if (type === "object") {
      return { entries: children.map((pair) => [pair.children![0]!.value, valueOf(pair.children![1]!)]) };
    }
    return `${type} ${type === "string" ? value : text.slice(offset, offset + length)}`;
  };
  return root && errors.length === 0 ? valueOf(root) : undefined;
}

/** Without quotes these would be read as something other than text, by one version of YAML or another. */
const MAY_NOT_BE_TEXT = /^[^a-z]|^(y|n|yes|no|on|off|true|false|null|)$/i;

async function readYaml(text: string): Promise<Value | undefined> {
  // PyYAML refuses tabs in places where the standard allows them.
  if (text.includes("\t")) return undefined;
  const yaml = await import("yaml");
  const documents = yaml.parseAllDocuments(text, { schema: "failsafe", logLevel: "silent" });
  if (documents.some(({ errors }) => errors.length > 0)) return undefined;
  const hashes = new Map<unknown, string>();

  function valueOf(node: unknown, document: Document): Value {
    if (yaml.isAlias(node)) {
      // Hashed once, since aliases of aliases can expand to billions of values.
      const target = node.resolve(document);
      if (!target) throw new Error("An alias has no anchor");
      return `alias ${hashes.getOrInsertComputed(target, () => Digest.of(JSON.stringify(valueOf(target, document))))}`;
    }
    if (yaml.isSeq(node)) return [`tag ${node.tag}`, ...node.items.map((item) => valueOf(item, document))];
    if (yaml.isMap(node)) {
      const keyOf = (key: unknown): string => yaml.isScalar(key) ? String(key.value) : "";
      const entries = node.items.map(({ key, value }): [string, Value] => [keyOf(key), valueOf(value, document)]);
      return { entries, notes: JSON.stringify([node.tag, node.items.map(({ key }) => valueOf(key, document))]) };
    }
    if (!yaml.isScalar(node)) return "nothing";
    const isTyped = node.type === "PLAIN" && MAY_NOT_BE_TEXT.test(String(node.value));
    return `${isTyped ? "plain" : "string"} ${node.tag} ${node.value}`;
  }

  const values = documents.map((document) => valueOf(document.contents, document));
  // Hydra takes the place of a file's settings from a comment.
  const directives = text.match(/^(%| *#\s*@package\b).*/gm)?.join().replace(/\s+/g, " ");
  const [only] = values;
  const isMapping = values.length === 1 && typeof only === "object" && !Array.isArray(only);
  return isMapping ? { ...only, notes: `${only.notes} ${directives}` } : [values, directives ?? ""];
}

/** An inline table on several lines or with a last comma, which parsers of TOML 1.0 refuse. */
const NEEDS_TOML_1_1 = /=\s*\{[^}\n]*\n|,\s*\}/;

async function readToml(text: string): Promise<Value | undefined> {
  if (NEEDS_TOML_1_1.test(text)) return undefined;
  const { parse } = await import("smol-toml");
  const valueOf = (value: unknown): Value => {
    if (Array.isArray(value)) return value.map(valueOf);
    if (value instanceof Date) throw new Error("A date loses digits when it is parsed");
    if (typeof value !== "object") return `${typeof value} ${Object.is(value, -0) ? "-0" : value}`;
    const entries = Object.entries(value!);
    if (entries.some(([key]) => /^\d+$/.test(key))) throw new Error("JavaScript reorders keys that are numbers");
    return { entries: entries.map(([key, inner]) => [key, valueOf(inner)]) };
  };
  return valueOf(parse(text, { integersAsBigInt: true }));
}
