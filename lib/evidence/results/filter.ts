// Conditions such as `lr=0.1` and `acc>0.9`, and the order of rows.

import { CockpitError } from "../../base/errors.ts";
import { shortList } from "../../base/fit.ts";
import { didYouMean } from "../../base/suggest.ts";
import type { FullRow } from "./rows.ts";
import { compareScalars, fieldOf, type Scalar, settingOf } from "./scalars.ts";
import { UNKNOWN } from "./settings.ts";

export interface Condition {
  name: string;
  operator: keyof typeof OPERATORS;
  value: Scalar;
}

const OPERATORS = {
  "!=": (order: number): boolean => order !== 0,
  "<=": (order: number): boolean => order <= 0,
  ">=": (order: number): boolean => order >= 0,
  "=": (order: number): boolean => order === 0,
  "<": (order: number): boolean => order < 0,
  ">": (order: number): boolean => order > 0,
};

/** A setting, else a value, else the row's `run` or `status`. */
export function columnOf(row: FullRow, name: string): Scalar | undefined {
  const found = [row.settings, row.values, { run: row.run.id, status: row.status }];
  return found.map((record) => fieldOf(record, name)).find((value) => value !== undefined);
}

/** Finds columns by the names that people type. What no row has is named in `notes`. */
export class ColumnNames {
  readonly #names: string[];

  constructor(rows: FullRow[], private readonly notes: string[]) {
    const names = new Set<string>();
    for (const { settings, values } of rows) {
      for (const name of Object.keys({ ...settings, ...values })) names.add(name);
    }
    this.#names = [...names, "run", "status"];
  }

  /** `--batch-size` and `batch_size` are one name, and `lr` stands for `optimizer.lr` if no other column ends so. */
  find(typed: string, purpose: string): string | undefined {
    const plain = (name: string): string => name.replace(/^-+/, "").replaceAll("-", "_");
    const ending = this.#names.filter((name) => plain(name).endsWith(`.${plain(typed)}`));
    const found = this.#names.find((name) => name === typed) ??
      this.#names.find((name) => plain(name) === plain(typed)) ?? (ending.length === 1 ? ending[0] : undefined);
    if (found !== undefined) return found;
    const hint = `${didYouMean(typed, this.#names)}There are ${shortList(this.#names, 8)}`;
    this.notes.push(`No run has "${typed}" to ${purpose}. ${hint}`);
  }
}

export function parseCondition(text: string): Condition {
  const [, name, operator, value] = /^(.+?)\s*(!=|<=|>=|=|<|>)=?\s*(.*)$/s.exec(text) ?? [];
  if (name === undefined) {
    throw new CockpitError("usage", `"${text}" is no condition`, "Write it as in lr=0.1, model!=svm or 'acc>0.9'");
  }
  return { name, operator: operator as Condition["operator"], value: settingOf("", value!) };
}

/**
 * Several `=` on one name are alternatives. Only numbers are less or greater, so NaN meets no bound.
 * A value that is not known here meets no condition.
 */
export function meetsAll(row: FullRow, conditions: Condition[]): boolean {
  const meets = ({ name, operator, value }: Condition): boolean => {
    const own = columnOf(row, name);
    const areComparable = (typeof own === "number" && typeof value === "number") || !/[<>]/.test(operator);
    return own !== UNKNOWN && areComparable && OPERATORS[operator](compareScalars(own, value));
  };
  return conditions.every((condition) =>
    condition.operator === "="
      ? conditions.some((other) => other.name === condition.name && other.operator === "=" && meets(other))
      : meets(condition)
  );
}

/** Sorted by each of `keys` in turn. Anything but a number stays last in either direction. */
export function sortedBy<Item>(
  items: Item[],
  keys: (item: Item) => (Scalar | undefined)[],
  descending = false,
): Item[] {
  const order = (a: Scalar | undefined, b: Scalar | undefined): number =>
    descending && typeof a === typeof b ? compareScalars(b, a) : compareScalars(a, b);
  const keyed = items.map((item) => ({ item, own: keys(item) }));
  keyed.sort((a, b) => a.own.reduce((found: number, key, index) => found || order(key, b.own[index]), 0));
  return keyed.map(({ item }) => item);
}
