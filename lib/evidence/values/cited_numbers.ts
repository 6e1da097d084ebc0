// The numbers in a claim's evidence, and their statistics.

import { NUMBER_GROUPS_MAX } from "../../base/limits.ts";
import { isAmbiguous } from "./notation.ts";
import { numbersIn } from "./stated_numbers.ts";
import { isRecord } from "./value.ts";

export interface CitedValue {
  value: unknown;
  /** The field or column that holds it, such as "acc". */
  name?: string;
  /** What it may have in common with other values, such as the words of its path and the arguments of its run. */
  tags?: string[];
  /** It is a table's cell or row, where 1.234 is left as text only if it may mean 1234. */
  inTable?: boolean;
}

export interface CitedNumber {
  /** NaN if it is ambiguous. */
  value: number;
  name: string;
  tags: string[];
  /** How it was written, if that may mean two numbers. */
  ambiguous?: string;
  /** Its name or a percent sign says so. */
  isPercentage?: boolean;
}

function numbersInText(text: string, { name = "", tags = [], inTable }: CitedValue): CitedNumber[] {
  if (isAmbiguous(text) && (inTable || text.includes(","))) return [{ value: NaN, name, tags, ambiguous: text }];
  return numbersIn(text).map(({ value, kind }) => ({ value, name, tags, isPercentage: kind === "percentage" }));
}

/** A missing value, such as N/A, NaN or an empty cell, holds no number, and so supports none. */
export function numbersOf(cited: CitedValue): CitedNumber[] {
  const { value, name = "", tags = [] } = cited;
  if (typeof value === "string") return numbersInText(value, cited);
  if (typeof value === "number" || typeof value === "bigint") {
    const isPercentage = /pct|percent(?!ile)|%/i.test(name);
    return Number.isFinite(Number(value)) ? [{ value: Number(value), name, tags, isPercentage }] : [];
  }
  if (Array.isArray(value)) {
    const inList = { ...cited, tags: [...tags, `list ${tags.join()} ${name}`] };
    return value.flatMap((item) => numbersOf({ ...inList, value: item }));
  }
  if (!isRecord(value)) return [];
  // In a row, the cells of text say what the numbers belong to.
  const labels = Object.values(value).filter((item) => typeof item === "string");
  const inRecord = { ...cited, tags: [...tags, name, ...labels] };
  return Object.entries(value).flatMap(([field, item]) => numbersOf({ ...inRecord, value: item, name: field }));
}

/** Two or more numbers whose statistics a text may state. */
export interface Group {
  members: CitedNumber[];
  /** The mean and the median. */
  centres: number[];
  /** The standard deviations of a sample and of a population, their standard errors, and half the range. */
  deviations: number[];
  /** Half the width of the mean's 95% confidence interval, by the normal and by Student's distribution. */
  margins: number[];
  variances: number[];
  range: number;
  sum: number;
}

const NORMAL_95 = 1.959964;

/** The 97.5th percentile of Student's t. Past the listed ones, a series in 1/degrees gives four digits. */
function student95(degrees: number): number {
  const listed = [12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469][degrees - 1];
  return listed ?? NORMAL_95 + 2.37227 / degrees + 2.8225 / degrees ** 2 + 2.5558 / degrees ** 3;
}

/** The deviation is that of a sample. */
export function meanAndDeviation(values: number[]): { mean: number; deviation: number } {
  const mean = values.reduce((total, value) => total + value, 0) / values.length;
  const squares = values.reduce((total, value) => total + (value - mean) ** 2, 0);
  return { mean, deviation: Math.sqrt(squares / (values.length - 1)) };
}

function groupOf(members: CitedNumber[]): Group {
  const sorted = members.map(({ value }) => value).sort((a, b) => a - b);
  const count = sorted.length;
  const sum = sorted.reduce((total, value) => total + value, 0);
  const { mean, deviation } = meanAndDeviation(sorted);
  const median = (sorted[Math.floor((count - 1) / 2)]! + sorted[Math.floor(count / 2)]!) / 2;
  const variances = [deviation ** 2, deviation ** 2 * (count - 1) / count];
  const errors = variances.map((variance) => Math.sqrt(variance / count));
  const range = sorted.at(-1)! - sorted[0]!;
  return {
    members,
    centres: [mean, median],
    deviations: [...variances.map(Math.sqrt), ...errors, range / 2],
    margins: [NORMAL_95 * errors[0]!, student95(count - 1) * errors[0]!],
    variances,
    range,
    sum,
  };
}

/** The numbers of one name; those of one name that share a tag, such as the seeds of one model; and all of them. */
export function groupsOf(numbers: CitedNumber[]): Group[] {
  const known = numbers.filter(({ ambiguous }) => !ambiguous);
  const byName = [...Map.groupBy(known, ({ name }) => name).values()];
  const byTag = byName.flatMap((named) => {
    const tagged = new Map<string, CitedNumber[]>();
    for (const number of named) {
      for (const tag of new Set(number.tags)) tagged.getOrInsert(tag, []).push(number);
    }
    return [...tagged.values()].filter(({ length }) => length < named.length);
  });
  // Fields such as seed1 and seed2 are one series, but accuracies and losses that each have several values are two.
  const mixed = byName.every(({ length }) => length === 1) ? [known] : [];
  const groups = [...byName, ...mixed, ...byTag.sort((a, b) => b.length - a.length)];
  return groups.filter(({ length }) => length > 1).slice(0, NUMBER_GROUPS_MAX).map(groupOf);
}
