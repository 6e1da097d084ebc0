import { shortList } from "../../base/fit.ts";
import { plural } from "../../base/text.ts";
import { meanAndDeviation } from "../values/cited_numbers.ts";
import { showSpread } from "../values/spread.ts";
import { marksRepeat } from "./arguments.ts";
import { columnOf } from "./filter.ts";
import type { FullRow } from "./rows.ts";
import { fieldOf, type Settings } from "./scalars.ts";
import { UNKNOWN } from "./settings.ts";

/** One value over the rows that share some settings. */
export interface Group {
  settings: Settings;
  /** The value's name. */
  key: string;
  /** The rows that are not stale, and have a number there. */
  n: number;
  mean: number | null;
  /** The sample's standard deviation; null for fewer than two rows. */
  std: number | null;
  /** The mean and the deviation as a paper would round them, such as "0.932 ± 0.013". */
  rounded: string | null;
  /** The rows that were left out as stale. */
  stale: number;
  /** The name of a claim that cites exactly these values. */
  claim?: string;
}

/** The settings that differ between these rows. One that some of them lack differs too. */
export function differingSettings(rows: FullRow[]): string[] {
  const names = new Set<string>();
  for (const { settings } of rows) for (const name in settings) names.add(name);
  return [...names].filter((name) => {
    const first = fieldOf(rows[0]!.settings, name);
    return rows.some(({ settings }) => fieldOf(settings, name) !== first);
  });
}

/** The settings, other than seeds, that a mean of these rows averages over. Variables may differ without showing it. */
export function mixedSettings(rows: FullRow[]): string[] {
  const variablesDiffer = new Set(rows.map(({ run }) => run.settingsHash)).size > 1;
  const unknown = variablesDiffer
    ? rows.flatMap(({ settings }) => Object.keys(settings).filter((name) => settings[name] === UNKNOWN))
    : [];
  return [...new Set([...differingSettings(rows), ...unknown])].filter((name) => !marksRepeat(name));
}

/** The rows whose value counts towards a group. */
export function countedRows(rows: FullRow[], key: string): FullRow[] {
  return rows.filter(({ status, values }) => status !== "stale" && typeof fieldOf(values, key) === "number");
}

export function splitRows(rows: FullRow[], by: string[]): FullRow[][] {
  return [...Map.groupBy(rows, (row) => JSON.stringify(by.map((name) => columnOf(row, name)))).values()];
}

export function groupOf(rows: FullRow[], by: string[], key: string): Group {
  const numbers = countedRows(rows, key).map(({ values }) => values[key] as number);
  const { mean, deviation } = meanAndDeviation(numbers);
  const std = numbers.length > 1 ? deviation : null;
  return {
    settings: Object.fromEntries(by.map((name) => [name, columnOf(rows[0]!, name) ?? null])),
    key,
    n: numbers.length,
    mean: numbers.length > 0 ? mean : null,
    std,
    rounded: numbers.length > 0 ? showSpread(mean, std) : null,
    stale: rows.filter(({ status }) => status === "stale").length,
  };
}

/** What a reader must know of the means. */
export function groupNotes(groups: FullRow[][]): string[] {
  const rows = groups.flat();
  const idsWith = (wanted: string): string[] => rows.filter(({ status }) => status === wanted).map(({ run }) => run.id);
  const listed = (ids: string[], kind: string): string =>
    `${plural(ids.length, `${kind} row`)} (${shortList([...new Set(ids)], 3)})`;
  const stale = idsWith("stale");
  const unverified = idsWith("unverified");
  const counted = groups.map((group) => group.filter(({ status }) => status !== "stale"));
  const mixed = [...new Set(counted.flatMap(mixedSettings))];
  const notes = [];
  if (stale.length > 0) notes.push(`Left out of the groups: ${listed(stale, "stale")}`);
  if (unverified.length > 0) notes.push(`The groups include ${listed(unverified, "unverified")}`);
  if (mixed.length > 0) notes.push(`Some groups average over several values of ${shortList(mixed, 5)}`);
  return notes;
}
