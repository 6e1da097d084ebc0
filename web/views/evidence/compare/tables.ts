import { recordHref } from "../../../shell/records.ts";
import { href, hrefWithin, route, setQuery } from "../../../shell/router.ts";
import { htm, type View } from "../../../ui/html.ts";
import { Badge, Status } from "../../../ui/marks.ts";
import { type Column, type Sort, Table } from "../../../ui/table.ts";
import { kindWords, statusWords, words } from "../../../words/common.ts";
import { evidenceWords } from "../words.ts";
import {
  type Comparison,
  conditions,
  fieldOf,
  type Group,
  type Row,
  type Scalar,
  showSetting,
  showValue,
  sortedBy,
} from "./choices.ts";
import { compareWords } from "./words.ts";

interface Props {
  table: Comparison;
  openId?: string;
}

/** The key of a setting or a value is its name. The others start with a colon, so that no name is taken for one. */
type SortedColumn<T> = Column<T> & { order(row: T): Scalar | undefined };

/** Sorted as the address says. */
function sortedTable<T>(columns: SortedColumn<T>[], unsorted: readonly T[], props: object): View {
  const { sort: key, desc } = route.value.query;
  const column = columns.find((column) => column.key === key);
  const sort = column && { key: column.key, descending: Boolean(desc) };
  const rows = column ? sortedBy(unsorted, column.order, Boolean(desc)) : unsorted;
  const onSort = ({ key, descending }: Sort) => setQuery({ sort: key, desc: descending ? "1" : undefined });
  return htm`<${Table} columns=${columns} rows=${rows} sort=${sort} onSort=${onSort} ...${props} />`;
}

function settingColumn<T>(name: string, settingsOf: (row: T) => Row["settings"]): SortedColumn<T> {
  const order = (row: T): Scalar | undefined => fieldOf(settingsOf(row), name);
  return { key: name, label: name, class: "setting", order, text: (row) => showSetting(order(row)) };
}

/** It is also the row's link, which needs a name of its own. */
function statusCell({ run, status }: Row): View {
  const mark = status === "valid"
    ? htm`<span class="muted">${statusWords.valid}</span>`
    : htm`<${Status} status=${status} />`;
  return htm`${mark}<span class="unseen">${run}</span>`;
}

export function RunsTable({ table: { columns, rows }, openId }: Props): View {
  function valueColumn(name: string): SortedColumn<Row> {
    const order = ({ values }: Row): Scalar | undefined => fieldOf(values, name);
    // A script may write a value under the name of a setting.
    const key = columns.settings.includes(name) ? `:value ${name}` : name;
    const title = (row: Row): string => showSetting(order(row));
    return { key, label: name, class: "number", order, title, text: (row) => showValue(order(row)) };
  }
  const places = new Map(rows.map((row, index) => [row, index]));
  // The values come before the run's id, so that a phone shows them.
  const all: SortedColumn<Row>[] = [
    {
      key: ":status",
      label: words.status,
      order: ({ status }) => status,
      text: ({ status }) => statusWords[status],
      view: statusCell,
    },
    ...columns.settings.map((name) => settingColumn<Row>(name, ({ settings }) => settings)),
    ...columns.values.map(valueColumn),
    { key: ":run", label: kindWords.run, class: "run-id", order: (row) => places.get(row), text: ({ run }) => run },
  ];
  return sortedTable(all, rows.toReversed(), {
    label: evidenceWords.runs,
    hrefOf: ({ run }: Row) => hrefWithin("evidence", "compare", run),
    classOf: ({ status }: Row) => status === "stale" && "outdated",
    isOpen: ({ run }: Row) => run === openId,
  });
}

/** The server gives one entry for each group and value. A row of the table has all those of one group. */
type GroupRow = Group[];

function countOf(entries: GroupRow): number {
  return Math.max(...entries.map(({ n }) => n));
}

function meanColumn(name: string): SortedColumn<GroupRow> {
  const entryOf = (entries: GroupRow): Group => entries.find(({ key }) => key === name)!;
  function text(entries: GroupRow): string {
    const { rounded, n } = entryOf(entries);
    return rounded === null ? "–" : rounded + (n < countOf(entries) ? ` (n=${n})` : "");
  }
  function title(entries: GroupRow): string {
    const { mean, std } = entryOf(entries);
    return [mean, std].filter((figure) => figure !== null).join(" ± ");
  }
  return { key: name, label: name, class: "number", order: (entries) => entryOf(entries).mean, text, title };
}

function claimsOf(entries: GroupRow): string[] {
  return entries.flatMap(({ claim }) => claim ?? []);
}

/** A group leads to its runs. */
function runsHref([group]: GroupRow): string {
  const own = Object.entries(group!.settings).filter(([, value]) => value !== null);
  // Several `=` on one name are alternatives, so the earlier ones must go.
  const others = conditions().filter((condition) => !own.some(([name]) => condition.split("=")[0]!.trim() === name));
  const where = [...others, ...own.map(([name, value]) => `${name}=${value}`)].join(" ");
  return href(["evidence", "compare"], { ...route.value.query, where, show: "runs" });
}

export function GroupsTable({ table: { columns, groups } }: Props): View {
  const rows = [...Map.groupBy(groups, ({ settings }) => JSON.stringify(settings)).values()];
  const staleText = ([group]: GroupRow): string => group!.stale > 0 ? compareWords.staleCount(group!.stale) : "";
  const staleColumn: SortedColumn<GroupRow> = {
    key: ":stale",
    label: compareWords.leftOut,
    order: ([group]) => group!.stale,
    text: staleText,
    view: (entries) => htm`<${Badge} tone="bad" icon="warning" text=${staleText(entries)} />`,
  };
  const claimColumn: SortedColumn<GroupRow> = {
    key: ":claim",
    label: kindWords.claim,
    order: (entries) => claimsOf(entries)[0],
    text: (entries) => claimsOf(entries).join(" "),
    view: (entries) =>
      claimsOf(entries).map((name) => htm`<a class="link" href=${recordHref("claim", name)}>${name}</a>${" "}`),
  };
  const all: SortedColumn<GroupRow>[] = [
    ...columns.groups.map((name) => settingColumn<GroupRow>(name, ([group]) => group!.settings)),
    { key: ":n", label: "n", class: "number", order: countOf, text: (entries) => String(countOf(entries)) },
    ...columns.values.map(meanColumn),
    ...groups.some(({ stale }) => stale > 0) ? [staleColumn] : [],
    ...groups.some(({ claim }) => claim) ? [claimColumn] : [],
  ];
  return sortedTable(all, rows, { label: compareWords.groups, hrefOf: runsHref });
}
