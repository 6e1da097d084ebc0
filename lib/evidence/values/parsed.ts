/** One level down into a document: a field's name or an index. */
export type Step = string | number;

/** A parsed result file. */
export interface Document {
  root: unknown;
  /** The root is a list to which a run can append: lines, table rows or matches. */
  hasRows: boolean;
  /** The column whose cells name the rows of a table. */
  labelColumn?: string;
  /** A table's row or cell, with numbers such as 0,912 read. `root` holds those as text, and digests are made of it. */
  withNumbers?(at: Step[]): unknown;
  /** The same table without its comments, under each line that may be its header, the likeliest first. */
  otherReadings?(): Iterable<Document>;
  /** For a notebook: the way through `root` that a key such as `Out[3]` means. */
  plainKey?(key: string): string;
  /** For a notebook: the cell in whose output a value lies. A place in a cell's source is refused. */
  cellAt?(at: Step[]): NotebookCell | undefined;
}

export interface NotebookCell {
  /** Among all cells, from 0. */
  index: number;
  /** As text. */
  output: string;
  /** When it last began to run; NaN if the notebook does not say. */
  executedMs: number;
}

/** Takes the place of a row that cannot be read, so that it costs only the claims that cite it. */
export class BadRow {
  constructor(readonly problem: string) {}
}
