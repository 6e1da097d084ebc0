// A Jupyter notebook as a result: the outputs of its code cells, and never their source.

import { CockpitError } from "../../base/errors.ts";
import { parseDocument } from "./document.ts";
import { valueAt } from "./key.ts";
import type { Document, NotebookCell, Step } from "./parsed.ts";
import { findMatches } from "./pattern.ts";
import { asSeen } from "./screen.ts";
import { isRecord, typed } from "./value.ts";

/** A name that no notebook uses, under which each cell's output is put beside the notebook's own fields. */
const OUTPUTS = "(outputs)";

const HOW_TO_NAME = "Name a code cell as cells[2] (from 0, Markdown cells too), as Out[3], or by its tag or id";

/** Notebooks store a text whole, or as a list of its lines. */
function joined(text: unknown): string {
  return [text].flat().filter((part) => typeof part === "string").join("");
}

function listAt(root: unknown, ...steps: Step[]): unknown[] {
  const list = valueAt(root, steps);
  return Array.isArray(list) ? list : [];
}

/** What a cell printed and displayed. An error is left out, since its traceback quotes the source. */
function outputText(cell: unknown): string {
  const pieces = listAt(cell, "outputs").map((output, index, all) => {
    const displayed = valueAt(output, ["data", "text/markdown"]) ?? valueAt(output, ["data", "text/plain"]);
    if (displayed !== undefined) return `${joined(displayed)}\n`;
    const text = joined(valueAt(output, ["text"]));
    // A stream is cut into several outputs wherever the kernel flushed it.
    const continues = valueAt(all, [index + 1, "name"]) === valueAt(output, ["name"]);
    return continues || text === "" || text.endsWith("\n") ? text : `${text}\n`;
  });
  return asSeen(pieces.join("")).trim();
}

function describeCell(cell: unknown, index: number): NotebookCell {
  // nbclient, which runs the cells for nbconvert and papermill, notes when each began.
  const began = valueAt(cell, ["metadata", "execution", "iopub.execute_input"]) ??
    valueAt(cell, ["metadata", "execution", "iopub.status.busy"]);
  return { index, output: outputText(cell), executedMs: typeof began === "string" ? Date.parse(began) : NaN };
}

const BY_ORDER = /^cell ?(\d+)(?![^.[])\.?(.*)$/is;
const BY_PROMPT = /^(?:in|out) ?\[(\d+)\]\.?(.*)$/is;
/** An id may be all digits, but is longer than a position. */
const BY_POSITION = /^(?:cells?\.?)?\[?(-?\d{1,4})(?:\]|(?![^.[]))\.?(.*)$/is;
const BY_LABEL = /^(?:(?:cells?)?\[(?:(?:tags?|id)=)?)?([^.[\]]+)\]?\.?(.*)$/s;

/** The cells that the start of a key names, if it is in a form that names cells, and the rest of the key. */
function cellsNamed(cells: unknown[], key: string): { indexes: number[]; rest: string } | undefined {
  const codeCells = cells.filter((cell) => valueAt(cell, ["cell_type"]) === "code");
  const forms: [RegExp, (cell: unknown, name: string) => boolean][] = [
    [BY_ORDER, (cell, number) => cell === codeCells[Number(number) - 1]],
    [BY_PROMPT, (cell, count) => valueAt(cell, ["execution_count"]) === Number(count)],
    [BY_POSITION, (cell, index) => cell === cells.at(Number(index))],
    [BY_LABEL, (cell, label) => [valueAt(cell, ["id"]), ...listAt(cell, "metadata", "tags")].includes(label)],
  ];
  for (const [form, isNamed] of forms) {
    const [, name, rest = ""] = form.exec(key) ?? [];
    if (name === undefined) continue;
    const indexes = cells.flatMap((cell, index) => isNamed(cell, name) ? [index] : []);
    // Any word has the form of a label.
    return form === BY_LABEL && indexes.length === 0 ? undefined : { indexes, rest };
  }
}

function requireOneCell(indexes: number[], cells: NotebookCell[], key: string, name: string): NotebookCell {
  const cell = indexes.length === 1 ? cells[indexes[0]!] : undefined;
  if (cell?.output) return cell;
  throw cellRefusal(indexes, cells, key, name);
}

function cellRefusal(indexes: number[], cells: NotebookCell[], key: string, name: string): CockpitError {
  let problem = "a cell with no output";
  if (indexes.length === 0) problem = "no cell";
  if (indexes.length > 1) problem = "several cells";
  const withOutput = cells.filter(({ output }) => output !== "").slice(-8).map(({ index }) => `cells[${index}]`);
  const listed = withOutput.length > 0 ? `The last with output: ${withOutput.join(", ")}` : "No cell has any output";
  return new CockpitError("refused", `"${key}" names ${problem} in ${name}`, `${HOW_TO_NAME}. ${listed}`);
}

/** A cell whose whole output is a number, a list or a dict gives that value. */
async function valueOf(output: string): Promise<unknown> {
  const bare = output.replace(/\b(?:np\.\w+|tensor)\(([-+\w.]+)\)/g, "$1");
  if (!/^[[{]/.test(bare)) return typeof typed(bare) === "string" ? output : typed(bare);
  const { root, hasRows } = await parseDocument(bare, "output.json").catch(() => ({ root: output, hasRows: false }));
  return hasRows ? output : root;
}

async function cellValues(notebook: Record<string, unknown>, cells: NotebookCell[], name: string): Promise<Document> {
  const values = await Promise.all(cells.map(({ output }) => valueOf(output)));
  return {
    root: { ...notebook, [OUTPUTS]: values },
    hasRows: false,
    plainKey(key: string): string {
      const named = cellsNamed(listAt(notebook, "cells"), key);
      if (!named) {
        if (/^\/?(metadata|cells\/)/.test(key)) return key;
        throw cellRefusal([], cells, key, name);
      }
      const [first] = named.indexes;
      const isOwnField = /^(outputs|source|metadata)\b/.test(named.rest) && named.indexes.length === 1;
      if (isOwnField) return `cells[${first}].${named.rest}`;
      const { index } = requireOneCell(named.indexes, cells, key, name);
      return `${OUTPUTS}[${index}].${named.rest.replace(/^(output|text|value)$/, "")}`;
    },
    cellAt([field, index, part]: Step[]): NotebookCell | undefined {
      if (field === OUTPUTS || (field === "cells" && part === "outputs")) return cells[Number(index)];
      if (field !== "cells" || part === "metadata") return undefined;
      throw new CockpitError("refused", `Of the cells in ${name}, only the output can be cited`, HOW_TO_NAME);
    },
  };
}

async function cellMatches(
  notebook: Record<string, unknown>,
  cells: NotebookCell[],
  pattern: string,
  name: string,
): Promise<Document> {
  const matches: { value: unknown; cell: NotebookCell }[] = [];
  for (const cell of cells.filter(({ output }) => output !== "")) {
    for (const value of (await findMatches(cell.output, pattern, name)).root as unknown[]) {
      matches.push({ value, cell });
    }
  }
  return {
    root: matches.map(({ value }) => value),
    hasRows: false,
    plainKey(key: string): string {
      // As with any pattern, a bare number picks one of the matches.
      if (/^\[?-?\d{1,3}\]?$/.test(key)) return key;
      const { indexes = [], rest = "" } = cellsNamed(listAt(notebook, "cells"), key) ?? {};
      const cell = requireOneCell(indexes, cells, key, name);
      const own = matches.filter((match) => match.cell === cell);
      const picked = /^\[?(-?\d+)\]?$/.exec(rest)?.[1];
      const chosen = own.at(Number(picked ?? 0));
      if (chosen && (picked !== undefined || own.every(({ value }) => value === chosen.value))) {
        return String(matches.indexOf(chosen));
      }
      const message = `The pattern matches ${own.length} times in the output of cells[${cell.index}] in ${name}`;
      throw new CockpitError("refused", message, `Check it, or pick one match, as in --key 'cells[${cell.index}][-1]'`);
    },
    cellAt: ([index]: Step[]): NotebookCell | undefined => matches[Number(index)]?.cell,
  };
}

async function readNotebook(text: string, name: string): Promise<[Record<string, unknown>, NotebookCell[]]> {
  const { root } = await parseDocument(text, name);
  if (isRecord(root) && Array.isArray(root.cells)) return [root, root.cells.map(describeCell)];
  throw new CockpitError("refused", `${name} is not a notebook of format 4`, "Save it again with Jupyter or nbconvert");
}

export async function notebookCells(text: string, name: string): Promise<NotebookCell[]> {
  return (await readNotebook(text, name))[1];
}

/** The tree in which a key looks: the cells' outputs, or with a pattern, its matches in them. */
export async function parseNotebook(text: string, name: string, pattern: string | undefined): Promise<Document> {
  const [notebook, cells] = await readNotebook(text, name);
  if (pattern === undefined) return await cellValues(notebook, cells, name);
  return await cellMatches(notebook, cells, pattern, name);
}
