import { extname } from "pathe";
import { CockpitError } from "../../base/errors.ts";
import { clip, oneLine } from "../../base/text.ts";
import { BadRow, type Document } from "./parsed.ts";
import { typed } from "./value.ts";

const LONG_INTEGER = /[\s:,[]-?\d{16,}\s*[,\]}]/;

/** A double holds 15 digits; without this, two long ids or checksums would read as one value. */
function keepLongIntegers(_key: string, value: unknown, context?: { source?: string }): unknown {
  return typeof value === "number" && context?.source ? typed(context.source) : value;
}

async function jsonParser(): Promise<(text: string) => unknown> {
  const { default: json5 } = await import("json5");
  return (text) => {
    try {
      return JSON.parse(text, LONG_INTEGER.test(text) ? keepLongIntegers : undefined);
    } catch {
      // Python writes NaN and Infinity, which only the slower JSON5 reads.
      return json5.parse(text);
    }
  };
}

async function parseJsonLines(text: string): Promise<Document> {
  const parse = await jsonParser();
  const rows = text.split(/\r\n?|\n/).flatMap((line, index) => {
    try {
      return line.trim() === "" ? [] : [parse(line)];
    } catch {
      return [new BadRow(`line ${index + 1} is not JSON`)];
    }
  });
  return { root: rows, hasRows: true };
}

/** One JSON value, else one on each line: stdout has no name to tell, and pandas calls both `.json`. */
async function parseJson(text: string): Promise<Document> {
  try {
    return { root: (await jsonParser())(text), hasRows: false };
  } catch (error) {
    // A damaged indented file has lines that parse alone, but none of them starts a record at the margin.
    if (!/^\{.*\}\s*$/m.test(text)) throw error;
    return await parseJsonLines(text);
  }
}

async function parseTable(text: string, usualDelimiter: string): Promise<Document> {
  const table = await import("./table.ts");
  return table.parseTable(text, usualDelimiter);
}

async function parseYaml(text: string): Promise<Document> {
  const { parse } = await import("yaml");
  return { root: parse(text, { logLevel: "error" }), hasRows: false };
}

async function parseToml(text: string): Promise<Document> {
  const { parse } = await import("smol-toml");
  return { root: parse(text, { integersAsBigInt: "asNeeded" }), hasRows: false };
}

const FORMATS: Record<string, { name: string; parse: (text: string) => Promise<Document> }> = {
  ".json": { name: "JSON", parse: parseJson },
  ".jsonl": { name: "JSON Lines", parse: parseJsonLines },
  ".ndjson": { name: "JSON Lines", parse: parseJsonLines },
  ".csv": { name: "CSV", parse: (text) => parseTable(text, ",") },
  ".tsv": { name: "TSV", parse: (text) => parseTable(text, "\t") },
  ".yaml": { name: "YAML", parse: parseYaml },
  ".yml": { name: "YAML", parse: parseYaml },
  ".toml": { name: "TOML", parse: parseToml },
};

/** Parses `text` in the format that the file's name gives. */
export async function parseDocument(text: string, name: string): Promise<Document> {
  const format = FORMATS[extname(name).toLowerCase()] ?? FORMATS[".json"]!;
  try {
    return await format.parse(text);
  } catch (error) {
    const cause = clip(oneLine((error as Error).message.replace(/^JSON5: /, "")), 200);
    const hint = "Cite a part of it with --match PATTERN, or the whole file by leaving out the key";
    throw new CockpitError("refused", `Cannot read ${name} as ${format.name}: ${cause}`, hint, { cause: error });
  }
}
