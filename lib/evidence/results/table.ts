// The answer of `compare`: rows that are filtered, sorted and grouped, with notes on whatever is missing.

import { shortList } from "../../base/fit.ts";
import { FOUND_VALUES_MAX, WIDE_VALUES_MAX } from "../../base/limits.ts";
import { plural } from "../../base/text.ts";
import { type Address, isLive } from "../claims/claim_record.ts";
import type { Evidence } from "../evidence.ts";
import type { Status } from "../verdicts/verdict.ts";
import { marksRepeat } from "./arguments.ts";
import { isMeasurement } from "./cells.ts";
import { ColumnNames, columnOf, meetsAll, parseCondition, sortedBy } from "./filter.ts";
import { countedRows, differingSettings, type Group, groupNotes, groupOf, splitRows } from "./groups.ts";
import { type FullRow, readRows, type Selection } from "./rows.ts";
import { fieldOf, type Scalar, type Settings } from "./scalars.ts";
import { UNKNOWN } from "./settings.ts";

export interface Row {
  run: string;
  /** Those that differ between the rows. */
  settings: Settings;
  values: Settings;
  status: Status;
}

export interface Table {
  /** The script whose runs these are. */
  subject: string;
  /** All the scripts that have runs. */
  scripts: string[];
  /** The names of the settings, of the values, and of the settings that make the groups, in order. */
  columns: { settings: string[]; values: string[]; groups: string[] };
  rows: Row[];
  groups: Group[];
  notes: string[];
}

export interface Request extends Selection {
  where: string[];
  groupBy: string[];
  sort?: string;
  descending?: boolean;
}

/** The values to show: those that were asked for, or else the numbers that do not merely repeat a setting. */
export function valueNames(rows: FullRow[], { keys, match, wide }: Selection, notes: string[]): string[] {
  const names = [...new Set(rows.toReversed().flatMap(({ cells }) => cells.map(({ name }) => name)))];
  if (keys.length > 0 || match !== undefined) return names;
  const own = names.filter((name) => {
    const having = rows.filter(({ values }) => Object.hasOwn(values, name));
    // A run that used the default writes the value without having the setting, so it proves nothing.
    const given = having.filter(({ settings }) => Object.hasOwn(settings, name));
    return given.length === 0
      ? having.length > 0
      : given.some(({ settings, values }) => settings[name] !== values[name]);
  });
  const differs = (name: string): boolean =>
    rows.some(({ values }) => fieldOf(values, name) !== fieldOf(rows[0]!.values, name));
  const ranked = [...own.filter(differs), ...own.filter((name) => !differs(name))];
  const shownMax = wide ? WIDE_VALUES_MAX : FOUND_VALUES_MAX;
  const more = ranked.slice(shownMax);
  if (more.length > 0) notes.push(`Other values, for --key: ${shortList(more, 8)}`);
  if (own.length === 0 && rows.length > 0) notes.push("No numbers were found; name them with --path, --key or --match");
  return ranked.slice(0, shownMax);
}

export function gapNotes(rows: FullRow[], name: string): string[] {
  const ids = (some: FullRow[]): string => shortList([...new Set(some.map(({ run }) => run.id))], 3);
  const lacking = rows.filter(({ values }) => !Object.hasOwn(values, name));
  const cell = lacking[0]?.cells.find((cell) => cell.name === name);
  const cause = cell && "problem" in cell ? `: ${cell.problem}` : "";
  const notFinite = rows.filter(({ values }) => typeof values[name] === "string" && isMeasurement(values[name]));
  const spellings = [...new Set(notFinite.map(({ values }) => values[name]))].join(" or ");
  const notes = [];
  if (lacking.length > 0) notes.push(`No ${name} in ${plural(lacking.length, "row")} (${ids(lacking)})${cause}`);
  if (notFinite.length > 0) {
    notes.push(
      `${name} is ${spellings} in ${plural(notFinite.length, "row")} (${ids(notFinite)}), which no mean counts`,
    );
  }
  return notes;
}

/** The addresses of the values that a group counts. */
export function addressesOf(rows: FullRow[], key: string): Address[] {
  return countedRows(rows, key).flatMap(({ run, cells }) => {
    return cells.flatMap((cell) => cell.name === key && "address" in cell ? [{ run: run.id, ...cell.address }] : []);
  });
}

/** Gives the name of the newest claim that cites exactly these addresses. */
function claimFinder({ claims }: Evidence): (addresses: Address[]) => string | undefined {
  const identity = (addresses: Address[]): string =>
    addresses.map(({ run, path, key, match }) => JSON.stringify([run, path, key, match])).sort().join();
  const names = new Map(claims.filter(isLive).map(({ id, alias, evidence }) => [identity(evidence), alias ?? id]));
  return (addresses) => names.size > 0 && addresses.length > 0 ? names.get(identity(addresses)) : undefined;
}

function pick(record: Settings, names: string[]): Settings {
  return Object.fromEntries(names.filter((name) => Object.hasOwn(record, name)).map((name) => [name, record[name]!]));
}

/** By the setting or the mean that `sort` names, and then by their settings. */
function sortedGroups(rows: FullRow[], by: string[], sort: string | undefined, descending = false): FullRow[][] {
  const keyOf = (members: FullRow[], name: string): Scalar | undefined =>
    by.includes(name) ? columnOf(members[0]!, name) : groupOf(members, by, name).mean ?? undefined;
  const names = sort === undefined ? by : [sort, ...by];
  return sortedBy(splitRows(rows, by), (members) => names.map((name) => keyOf(members, name)), descending);
}

export async function buildTable(evidence: Evidence, request: Request): Promise<Table> {
  const typedConditions = request.where.map(parseCondition);
  const { subject, scripts, rows: all, notes } = await readRows(evidence, request);
  const names = new ColumnNames(all, all.length > 0 ? notes : []);
  // A condition on a name that no run has is met by none: the rest would pass for the rows that were asked for.
  const conditions = typedConditions.map((it) => ({ ...it, name: names.find(it.name, "filter on") ?? it.name }));
  const by = request.groupBy.flatMap((typed) => names.find(typed, "group by") ?? []);
  const sort = request.sort === undefined ? undefined : names.find(request.sort, "sort by");
  const filtered = all.filter((row) => meetsAll(row, conditions));
  if (filtered.length === 0 && all.length > 0) notes.push(`None of ${plural(all.length, "row")} meets the conditions`);

  const differing = differingSettings(filtered.length > 1 ? filtered : all);
  const settings = [...differing.filter((name) => !marksRepeat(name)), ...differing.filter(marksRepeat)];
  const values = valueNames(filtered, request, notes);
  notes.push(...values.flatMap((name) => gapNotes(filtered, name)));
  const rows = sort === undefined ? filtered : sortedBy(filtered, (row) => [columnOf(row, sort)], request.descending);

  const unknown = by.filter((name) => filtered.some((row) => columnOf(row, name) === UNKNOWN));
  notes.push(...unknown.map((name) => `Not grouped: only the worktree that made the runs knows their ${name}`));
  const split = by.length > 0 && unknown.length === 0 ? sortedGroups(filtered, by, sort, request.descending) : [];
  const claimOn = claimFinder(evidence);
  const groups = split.flatMap((members) =>
    values.map((key) => ({ ...groupOf(members, by, key), claim: claimOn(addressesOf(members, key)) }))
  );
  return {
    subject,
    scripts,
    columns: { settings, values, groups: by },
    rows: rows.map((row) => {
      return {
        run: row.run.id,
        settings: pick(row.settings, settings),
        values: pick(row.values, values),
        status: row.status,
      };
    }),
    groups,
    notes: [...notes, ...groupNotes(split)],
  };
}
