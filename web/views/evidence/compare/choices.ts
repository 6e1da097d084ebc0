// What the person has chosen to compare. All of it is in the address, so that a view can be bookmarked and sent.

import type { Input, Result } from "../../../data/api.ts";
import { route } from "../../../shell/router.ts";

export type Comparison = Result<"compare">;
export type Row = Comparison["rows"][number];
export type Group = Comparison["groups"][number];
export type Scalar = Row["settings"][string];

/** Conditions are parted by spaces or commas, and a value may hold either. */
const BETWEEN_CONDITIONS = /(?<![=<>\s])[\s,]+(?=[^\s,=<>!]+\s*(?:!=|[=<>]))/;

export function conditions(): string[] {
  return route.value.query.where?.trim().split(BETWEEN_CONDITIONS).filter(Boolean) ?? [];
}

export function groupedBy(): string[] {
  return route.value.query.group?.split(",") ?? [];
}

/** Sorting and plotting are left to the page, so that they need no request. */
export function request(): Input<"compare"> {
  const { script, all } = route.value.query;
  return { script, where: conditions(), group_by: groupedBy(), all: Boolean(all), wide: true };
}

/** A field that the record itself has: a setting may well be named `constructor`. */
export function fieldOf(record: Row["settings"], name: string): Scalar | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}

/** A row's setting or value of this name. */
export function cellOf({ settings, values }: Row, name: string): Scalar | undefined {
  return Object.hasOwn(settings, name) ? settings[name] : fieldOf(values, name);
}

export function showSetting(value: Scalar | undefined): string {
  return value === undefined || value === null ? "–" : String(value);
}

/** Short enough to scan. The tooltip has every digit. */
export function showValue(value: Scalar | undefined): string {
  if (typeof value !== "number" || Number.isInteger(value)) return showSetting(value);
  return String(Math.abs(value) >= 10_000 ? Math.round(value) : Number(value.toPrecision(5)));
}

const collator = new Intl.Collator("en", { numeric: true });

/** Numbers, then texts, then what is missing, in either direction: `NaN` must never head a ranking. */
export function sortedBy<T>(items: readonly T[], keyOf: (item: T) => Scalar | undefined, descending = false): T[] {
  function rank(key: Scalar | undefined): number {
    if (typeof key === "number") return 0;
    return key === undefined || key === null ? 2 : 1;
  }
  function order(a: Scalar | undefined, b: Scalar | undefined): number {
    const within = typeof a === "number" && typeof b === "number" ? a - b : collator.compare(String(a), String(b));
    return rank(a) - rank(b) || (descending ? -within : within);
  }
  return items.toSorted((a, b) => order(keyOf(a), keyOf(b)));
}
