// A table of results as plain text, Markdown, LaTeX or CSV.

import { oneLine, plural, printable } from "../../base/text.ts";
import { literalCell, literalText } from "../../markdown/literal.ts";
import type { Group } from "./groups.ts";
import { fieldOf, type Scalar } from "./scalars.ts";
import type { Table } from "./table.ts";

export const FORMATS = ["text", "markdown", "latex", "csv"] as const;
export type Format = typeof FORMATS[number];

/** A string is someone's text, which each format must escape. `figure` is a number that is already worded. */
type Entry = Scalar | undefined | { figure: string };
type Line = { entries: Entry[]; claims: string[] };
type Grid = { header: string[]; lines: Line[] };

/** Enough to tell results apart. CSV and JSON keep every digit. */
const SIGNIFICANT_DIGITS = 6;
const MISSING = "–";

function rowGrid({ columns, rows }: Table, format: Format): Grid {
  const rounded = (value: Scalar | undefined): Entry => {
    if (typeof value !== "number" || Number.isInteger(value) || format === "csv") return value;
    // A large number keeps its whole part and one decimal.
    const digits = Math.max(SIGNIFICANT_DIGITS, Math.abs(value).toFixed(1).length - 1);
    return Number(value.toPrecision(digits));
  };
  const lines = rows.map(({ run, settings, values, status }) => {
    const own = columns.settings.map((name) => fieldOf(settings, name));
    return {
      entries: [run, ...own, ...columns.values.map((name) => rounded(fieldOf(values, name))), status],
      claims: [],
    };
  });
  return { header: ["run", ...columns.settings, ...columns.values, "status"], lines };
}

function groupGrid({ columns, groups }: Table, format: Format): Grid {
  const settingsOf = ({ settings }: Group): Entry[] => columns.groups.map((name) => settings[name] ?? undefined);
  if (format === "csv") {
    const lines = groups.map((it) => ({ entries: [...settingsOf(it), it.key, it.n, it.mean, it.std], claims: [] }));
    return { header: [...columns.groups, "key", "n", "mean", "std"], lines };
  }
  const lines = Array.from(Map.groupBy(groups, ({ settings }) => JSON.stringify(settings)).values(), (own): Line => {
    const count = Math.max(...own.map(({ n }) => n));
    const figures = columns.values.map((name): Entry => {
      const { n = 0, rounded = null } = own.find(({ key }) => key === name) ?? {};
      return rounded === null ? undefined : { figure: rounded + (n < count ? ` (n=${n})` : "") };
    });
    return { entries: [...settingsOf(own[0]!), count, ...figures], claims: own.flatMap(({ claim }) => claim ?? []) };
  });
  return { header: [...columns.groups, "n", ...columns.values], lines };
}

function isNumeric(entry: Entry): boolean {
  return typeof entry === "number" || (typeof entry === "object" && entry !== null);
}

function textOf(entry: Entry): string {
  if (entry === undefined) return MISSING;
  return typeof entry === "object" && entry !== null ? entry.figure : printable(oneLine(String(entry)));
}

/** The header and the lines, each cell worded by `word` and padded to its column's width. */
function aligned({ header, lines }: Grid, word: (entry: Entry) => string): string[][] {
  const texts = [header, ...lines.map(({ entries }) => entries)].map((entries) => entries.map(word));
  const widths = header.map((_, column) => texts.reduce((most, line) => Math.max(most, line[column]!.length), 3));
  return texts.map((line) => line.map((text, column) => text.padEnd(widths[column]!)));
}

/** The markers of a line's claims. A name that would break out of a comment is left out. */
function markers({ claims }: Line): string {
  const names = claims.filter((name) => /^[\w.-]+$/.test(name) && !name.includes("--"));
  return names.map((name) => `claim:${name}`).join(" ");
}

function plainText(grid: Grid, { subject, notes }: Table): string[] {
  const lines = aligned(grid, textOf).map((cells) => cells.join("  ").trimEnd());
  // Notes come first, so that a reply that is cut short still has them.
  return [`${subject || "Runs"}: ${plural(grid.lines.length, "row")}`, ...notes, "", ...lines];
}

function markdown(grid: Grid, { notes }: Table): string[] {
  const [header, ...lines] = aligned(grid, (entry) => isNumeric(entry) ? textOf(entry) : literalCell(textOf(entry)));
  const row = (cells: string[], marker = ""): string => `| ${cells.join(" | ")}${marker && ` <!-- ${marker} -->`} |`;
  return [
    row(header!),
    row(header!.map(({ length }) => "-".repeat(length))),
    ...lines.map((cells, index) => row(cells, markers(grid.lines[index]!))),
    ...notes.flatMap((note) => ["", literalText(note)]),
  ];
}

const LATEX_WORDS: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "`": "\\textasciigrave{}",
  "…": "\\ldots{}",
  // After the `\\` of the line above, these would be its arguments.
  "[": "{[}",
  "*": "{*}",
  // Two of them would become a dash.
  "-": "-{}",
};

function latexEntry(entry: Entry): string {
  if (entry === undefined) return "--";
  if (!isNumeric(entry)) {
    return textOf(entry).replace(/[\\~^<>|`…[*#$%&_{}]|-(?=-)/g, (it) => LATEX_WORDS[it] ?? `\\${it}`);
  }
  const formula = textOf(entry).replace("±", "\\pm").replace(/e\+?(-?\d+)/g, " \\times 10^{$1}");
  return `$${formula}$`;
}

function latex(grid: Grid, { notes }: Table): string[] {
  const [header, ...lines] = aligned(grid, latexEntry).map((cells) => `${cells.join(" & ")} \\\\`);
  const sides = grid.header.map((_, column) =>
    grid.lines.some(({ entries }) => isNumeric(entries[column])) ? "r" : "l"
  );
  return [
    ...notes.map((note) => `% ${printable(oneLine(note))}`),
    `\\begin{tabular}{${sides.join("")}}`,
    "\\hline",
    header!,
    "\\hline",
    ...lines.map((line, index) => markers(grid.lines[index]!) ? `${line} % ${markers(grid.lines[index]!)}` : line),
    "\\hline",
    "\\end{tabular}",
  ];
}

function csvEntry(entry: Entry): string {
  if (typeof entry !== "string") return String(entry ?? "");
  // A spreadsheet would take such a text for a formula.
  const text = /^\s*[-=+@]|^[\t\r]/.test(entry) && entry !== "-Infinity" ? `'${entry}` : entry;
  return /[",;\n\r\t]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function csv({ header, lines }: Grid): string[] {
  return [header, ...lines.map(({ entries }) => entries)].map((entries) => entries.map(csvEntry).join(","));
}

const PRINTERS: Record<Format, (grid: Grid, table: Table) => string[]> = { text: plainText, markdown, latex, csv };

/** The groups if there are any, else the rows. A CSV file has no place for the notes. */
export function printTable(table: Table, format: Format): string {
  const grid = table.groups.length > 0 ? groupGrid(table, format) : rowGrid(table, format);
  if (grid.lines.length > 0 || format !== "text") return PRINTERS[format](grid, table).join("\n");
  return table.notes.join("\n") || "No runs to compare. Record some with: cockpit run -- COMMAND";
}
