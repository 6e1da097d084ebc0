import { CsvError, parse } from "csv-parse/sync";
import { TABLE_SAMPLE_LINES } from "../../base/limits.ts";
import { type DecimalMark, decimalMarkOf, isAmbiguous, readNumber } from "./notation.ts";
import { BadRow, type Document, type Step } from "./parsed.ts";
import { typed } from "./value.ts";

type Line = string[];

const DELIMITERS = [";", "\t", ","];

function commonest(numbers: number[]): { value: number; times: number } {
  const tallies = Array.from(Map.groupBy(numbers, (value) => value), ([value, all]) => ({ value, times: all.length }));
  return tallies.sort((a, b) => b.times - a.times || b.value - a.value)[0] ?? { value: 0, times: 0 };
}

/** The delimiters in these lines. First comes the one that splits the most lines equally, then into the most cells. */
function delimitersOf(lines: string[], usual: string): string[] {
  const candidates = [...new Set([usual, ...DELIMITERS])].map((delimiter) => {
    const widths = lines.map((line) => line.split(delimiter).length).filter((width) => width > 1);
    return { delimiter, ...commonest(widths) };
  });
  const found = candidates.filter(({ times }) => times > 0).sort((a, b) => b.times - a.times || b.value - a.value);
  return found.length > 0 ? found.map(({ delimiter }) => delimiter) : [usual];
}

/** A repeated name gets a suffix, as in pandas, so that no column hides another. */
function columnNames(header: Line): string[] {
  const seen = new Map<string, number>();
  return header.map((name) => {
    const repeats = seen.get(name) ?? 0;
    seen.set(name, repeats + 1);
    return repeats === 0 ? name : `${name}.${repeats}`;
  });
}

/** The decimal mark that these cells show, if they agree on one. */
function sharedMark(cells: string[]): DecimalMark | undefined {
  const marks = new Set(cells.flatMap((cell) => decimalMarkOf(cell) ?? []));
  return marks.size === 1 ? [...marks][0] : undefined;
}

function tableOf(header: Line, body: Line[], delimiter: string): Document {
  const columns = columnNames(header);
  // Where semicolons separate the cells, "3.400" may be thousands, so it stays as written.
  const cellValue = (cell: string): unknown =>
    delimiter === ";" && /^-?[1-9]\d{0,2}\.\d{3}$/.test(cell) ? cell : typed(cell);
  const rowOf = (cells: Line, valueOf: (cell: string, column: number) => unknown): Record<string, unknown> =>
    Object.fromEntries(cells.slice(0, columns.length).map((cell, column) => [columns[column], valueOf(cell, column)]));
  const rows = body.map((cells, index) => {
    if (!cells.slice(columns.length).some(Boolean)) return rowOf(cells, cellValue);
    return new BadRow(`row ${index} has ${cells.length} cells under ${columns.length} column names`);
  });

  /** The other cells of its column, or else of the table, tell what the mark in 1,234 stands for. */
  function numberOrCell(cell: string, column: number): unknown {
    const value = cellValue(cell);
    if (!isAmbiguous(cell)) return typeof value === "string" ? readNumber(cell) ?? value : value;
    const inColumn = sharedMark(body.map((cells) => cells[column] ?? ""));
    const inTable = sharedMark(body.slice(0, TABLE_SAMPLE_LINES).flat());
    return readNumber(cell, inColumn ?? inTable) ?? value;
  }

  function withNumbers([index, column]: Step[]): unknown {
    if (index === undefined) return undefined;
    const row = rowOf(body[index as number]!, numberOrCell);
    return column === undefined ? row : row[column];
  }

  return { root: rows, hasRows: true, labelColumn: columns[0], withNumbers };
}

/** "#1,0.9" is a row, if it is as wide as the others. */
function isComment(cells: Line, width: number): boolean {
  return /^#+(\s|$)/.test(cells[0]!) || (cells[0]!.startsWith("#") && cells.length !== width);
}

/** The lines that may be the header, the likeliest first: what is above it can be comments, a title or settings. */
function headerCandidates(lines: Line[], width: number): number[] {
  const sample = lines.slice(0, TABLE_SAMPLE_LINES);
  const isNames = (cells: Line): boolean => cells.every((cell) => readNumber(cell, ".") === undefined);
  const isFull = (cells: Line): boolean => cells.length >= width && (width === 1 || cells.slice(1).some(Boolean));
  const first = sample.findIndex((cells) => isFull(cells) && !isComment(cells, width));
  const named = sample.flatMap((cells, index) => isFull(cells) && isNames(cells) ? [index] : []);
  const uncommented = named.filter((index) => !isComment(sample[index]!, width));
  // NumPy writes its header as the last comment.
  const commented = named.filter((index) => index === first - 1);
  const likeliest = named.includes(first) ? [first] : [...commented, first];
  return [...new Set([...likeliest, ...uncommented, ...commented])].filter((index) => index >= 0);
}

function* readingsOf(lines: Line[], delimiter: string): Generator<Document> {
  const sample = lines.filter((cells) => !cells[0]!.startsWith("#")).slice(0, TABLE_SAMPLE_LINES);
  const width = commonest(sample.map((cells) => cells.length)).value;
  for (const index of headerCandidates(lines, width)) {
    const [label, ...names] = lines[index]!;
    const body = lines.slice(index + 1).filter((cells) => !isComment(cells, width));
    yield tableOf([label!.replace(/^#+\s+/, ""), ...names], body, delimiter);
  }
}

function splitLines(text: string, delimiter: string): Line[] {
  const lines: Line[] = parse(text, {
    delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    skip_records_with_empty_values: true,
  });
  return lines.map((cells) => cells.map((cell) => cell.trim()));
}

/** The lines at the start that hold any delimiter outside quotes. */
function delimitedLines(text: string): string[] {
  return text.slice(0, 65_536).replace(/"[^"]*"/g, "").match(/^.*[,;\t].*$/gm) ?? [];
}

/** The cells of a CSV or TSV file as they are written, line by line. */
export function cellsOf(text: string, usualDelimiter: string): Line[] {
  return splitLines(text, delimitersOf(delimitedLines(text).slice(0, 1), usualDelimiter)[0]!);
}

/**
 * A CSV or TSV file. Its header is the first line that fills more than one cell, and every line below is a row.
 * Since that line may be a comment or a title, `otherReadings` offers the other headers, for keys that do not fit it.
 */
export function parseTable(text: string, usualDelimiter: string): Document {
  const delimited = delimitedLines(text);
  const firstDelimiter = delimitersOf(delimited.slice(0, 1), usualDelimiter)[0]!;
  const lines = splitLines(text, firstDelimiter);
  const header = Math.max(0, lines.findIndex((cells) => cells.slice(1).some(Boolean)));
  const linesBy = new Map([[firstDelimiter, lines]]);

  function* otherReadings(): Generator<Document> {
    const uncommented = delimited.filter((line) => !line.startsWith("#")).slice(0, TABLE_SAMPLE_LINES);
    for (const delimiter of delimitersOf(uncommented, usualDelimiter)) {
      try {
        yield* readingsOf(linesBy.getOrInsertComputed(delimiter, () => splitLines(text, delimiter)), delimiter);
      } catch (error) {
        // Quotes that do not pair up under this delimiter only show that it is the wrong one.
        if (!(error instanceof CsvError)) throw error;
      }
    }
  }

  return { ...tableOf(lines[header] ?? [], lines.slice(header + 1), firstDelimiter), otherReadings };
}
