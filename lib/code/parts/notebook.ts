import { Digest } from "../digest.ts";
import { parseUnits } from "../parse_units.ts";
import { allUnits, type Source } from "../units.ts";
import { CELL_COUNT, type Parts } from "./parts.ts";

interface Notebook {
  metadata?: { kernelspec?: { name?: string; language?: string } };
  cells?: { cell_type?: string; source?: string | string[]; metadata?: { tags?: string[] } }[];
}

/** A line for IPython, such as `%time fit()`, `!ls`, `files = !ls` or `fit?`. */
const MAGIC_LINE = /^([ \t]*)((?:\w+ *= *)?[%!].*|[\w.]+\?+)$/gm;
/** Only comments follow it. Each is taken to the end of its line, or a row of `#` could be split in countless ways. */
const LAST_SEMICOLON = /;\s*(#.*$\s*)*(?![^])/m;

/** A notebook's code cells, numbered from 1 as a run from the top numbers them. Its text and outputs are left out. */
export async function notebookParts(bytes: Uint8Array): Promise<Parts | undefined> {
  try {
    const { cells, metadata }: Notebook = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
    const { name = "python3", language = "python" } = metadata?.kernelspec ?? {};
    const codeCells = cells!.filter(({ cell_type }) => cell_type === "code")
      .map(({ source = "", metadata }) => ({ text: [source].flat().join(""), tags: metadata?.tags ?? [] }))
      .filter(({ text }) => text.trim() !== "");
    const all: Parts["all"] = { [CELL_COUNT]: Digest.of(name, String(codeCells.length)) };
    const programs: (string | undefined)[] = [];
    for (const [index, { text, tags }] of codeCells.entries()) {
      const python = language === "python" ? await asPython(text) : undefined;
      programs.push(python?.text);
      // A last semicolon hides the cell's value. Tags say which cell takes parameters, may fail, or is skipped.
      const meaning = python ? JSON.stringify([allUnits(python.source), LAST_SEMICOLON.test(text)]) : text;
      all[`cell ${index + 1}`] = Digest.of(meaning, ...tags);
    }
    const whole = programs.includes(undefined) ? undefined : await parsePython(programs.join("\n"));
    return { all, layout: whole?.layout };
  } catch (error) {
    // It is not JSON, or does not have the shape of a notebook.
    if (error instanceof SyntaxError || error instanceof TypeError) return undefined;
    throw error;
  }
}

function parsePython(text: string): Promise<Source | undefined> {
  return parseUnits("cell.py", new TextEncoder().encode(text));
}

/** The cell as plain Python, with each magic line turned into a call that keeps its text and the names in it. */
async function asPython(cell: string): Promise<{ text: string; source: Source } | undefined> {
  // The body of any other cell magic is not Python, or is not run as written.
  if (/^\s*%%(?!time\b|timeit\b|capture\b)/.test(cell)) return undefined;
  const withoutMagics = cell.replace(MAGIC_LINE, (_line, indent: string, magic: string) => {
    const timed = /^%time +(.*)/.exec(magic)?.[1];
    if (timed) return `${indent}magic("%time"); ${timed}`;
    const texts = [magic, ...magic.match(/\w+/g) ?? []].map((text) => JSON.stringify(text));
    return `${indent}${magic.endsWith("?") ? "help" : "magic"}(${texts.join(", ")})`;
  });
  for (const text of new Set([cell, withoutMagics])) {
    const source = await parsePython(text);
    if (source) return { text, source };
  }
}
