// What a person is shown of a file: an image, a table or a text, without whatever looks like a secret.

import { CsvError } from "csv-parse/sync";
import { extname } from "pathe";
import { OUTPUT_SHOWN_BYTES_MAX } from "../../base/limits.ts";
import { maskKnownFormats } from "../execute/secrets/known_formats.ts";
import { isSecretValue, MASK, maskText } from "../execute/secrets/text.ts";
import { cellsOf } from "../values/table.ts";

/** `cut` if only the start of the file is there. A table's first row is its header. */
export type Content =
  | { kind: "image"; type: string; base64: string }
  | { kind: "table"; rows: string[][]; cut: boolean }
  | { kind: "text"; text: string; cut: boolean }
  | { kind: "binary" };

const IMAGE_TYPES = new Map([
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  [".jpeg", "image/jpeg"],
  [".gif", "image/gif"],
  [".webp", "image/webp"],
  [".svg", "image/svg+xml"],
]);
const DELIMITERS = new Map([[".csv", ","], [".tsv", "\t"]]);

/** A key that the cut goes through would not be recognised, so this much more is masked and then dropped. */
const MARGIN_BYTES = 8 << 10;
/** A line of YAML, INI or a log that gives a name its value, which a command line never has. */
const NAMED_LINE = /^([ \t-]*(?:export )?["']?([\w.-]{1,80})["']?[ \t]*[:=][ \t]*)([^\s"'[{].*)$/gm;

function maskLine(line: string, start: string, name: string, value: string): string {
  return isSecretValue(name, value.replace(/,$/, "")) ? start + MASK : line;
}

async function maskedStart(bytes: Uint8Array, cut: boolean): Promise<string> {
  const start = new TextDecoder().decode(bytes.subarray(0, OUTPUT_SHOWN_BYTES_MAX + MARGIN_BYTES));
  const masked = await maskKnownFormats(maskText(start).replace(NAMED_LINE, maskLine));
  if (!cut) return masked;
  const kept = masked.slice(0, -MARGIN_BYTES);
  return kept.slice(0, kept.lastIndexOf("\n") + 1) || kept;
}

/** A cell is named by its column, and in a list of names and values by the cell before it. */
function maskedRows(text: string, delimiter: string): string[][] | undefined {
  try {
    const [header = [], ...body] = cellsOf(text, delimiter);
    const isSecret = (cells: string[], column: number): boolean =>
      isSecretValue(header[column] ?? "", cells[column]!) ||
      (header.length === 2 && column === 1 && isSecretValue(cells[0]!, cells[1]!));
    return [header, ...body.map((cells) => cells.map((cell, column) => isSecret(cells, column) ? MASK : cell))];
  } catch (error) {
    // A table whose quotes do not pair up can still be read as text.
    if (!(error instanceof CsvError)) throw error;
  }
}

export async function contentOf(path: string, bytes: Uint8Array): Promise<Content> {
  const extension = extname(path).toLowerCase();
  const type = IMAGE_TYPES.get(extension);
  if (type) return { kind: "image", type, base64: bytes.toBase64() };
  if (extension === ".pdf" || bytes.subarray(0, OUTPUT_SHOWN_BYTES_MAX).includes(0)) return { kind: "binary" };
  const cut = bytes.length > OUTPUT_SHOWN_BYTES_MAX + MARGIN_BYTES;
  const text = await maskedStart(bytes, cut);
  const delimiter = DELIMITERS.get(extension);
  const rows = delimiter && maskedRows(text, delimiter);
  return rows && rows.length > 1 ? { kind: "table", rows, cut } : { kind: "text", text, cut };
}
