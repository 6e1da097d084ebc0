import { extname } from "pathe";
import { CockpitError } from "../../base/errors.ts";
import { clip, oneLine } from "../../base/text.ts";
import { typed } from "./value.ts";

/** A parsed result file. */
export interface Document {
  root: unknown;
  /** The root is a list to which a run can append: lines, table rows or matches. */
  hasRows: boolean;
  /** The column whose cells name the rows of a table. */
  labelColumn?: string;
}

/** Stands for a row that cannot be read, so that it costs only the claims that cite it. */
export class BadRow {
  constructor(readonly problem: string) {}
}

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
  const { parse } = await import("csv-parse/sync");
  const firstDelimitedLine = text.slice(0, 65_536).replace(/"[^"]*"/g, "").match(/^.*[,;\t].*$/m)?.[0] ?? "";
  const count = (delimiter: string) => firstDelimitedLine.split(delimiter).length;
  const delimiter = [";", "\t", ","].reduce((best, next) => count(next) > count(best) ? next : best, usualDelimiter);
  const lines: string[][] = parse(text, {
    delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    skip_records_with_empty_values: true,
  });
  // A title above the header fills only its first cell.
  const headerIndex = Math.max(0, lines.findIndex((cells) => cells.slice(1).some((cell) => cell.trim())));
  const names = (lines[headerIndex] ?? []).map((name) => name.trim());
  // A repeated name gets a suffix, as in pandas, so that no column hides another.
  const seen = new Map<string, number>();
  const columns = names.map((name) => {
    const repeats = seen.get(name) ?? 0;
    seen.set(name, repeats + 1);
    return repeats === 0 ? name : `${name}.${repeats}`;
  });
  // Where semicolons part the cells, "3.400" may be thousands, so it stays as written.
  const cellValue = (cell: string) => delimiter === ";" && /^-?[1-9]\d{0,2}\.\d{3}$/.test(cell) ? cell : typed(cell);
  const rows = lines.slice(headerIndex + 1).map((cells, index) => {
    if (cells.slice(columns.length).some((cell) => cell.trim())) {
      return new BadRow(`row ${index} has ${cells.length} cells under ${columns.length} column names`);
    }
    return Object.fromEntries(cells.slice(0, columns.length).map((cell, at) => [columns[at], cellValue(cell.trim())]));
  });
  return { root: rows, hasRows: true, labelColumn: columns[0] };
}

async function parseYaml(text: string): Promise<Document> {
  return { root: (await import("yaml")).parse(text, { logLevel: "error" }), hasRows: false };
}

async function parseToml(text: string): Promise<Document> {
  return { root: (await import("smol-toml")).parse(text, { integersAsBigInt: "asNeeded" }), hasRows: false };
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
