import { CockpitError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { timeSpan } from "../base/time.ts";
import type { Searchable } from "./gather.ts";

export interface Filters {
  kind?: string;
  author?: string;
  status?: string;
  since?: string;
  until?: string;
}

const KINDS = ["task", "adr", "handover", "entry", "claim", "run", "decision"];

export function filterRecords(records: Searchable[], filters: Filters, nowMs: number): Searchable[] {
  const tests: ((record: Searchable) => boolean)[] = [];
  if (filters.kind) {
    const kinds = kindsNamed(filters.kind, new Set([...KINDS, "thread", ...records.map(({ kind }) => kind)]));
    tests.push(({ kind }) => kinds.includes(kind));
  }
  if (filters.author) {
    const wanted = filters.author.toLowerCase();
    tests.push(({ author }) => author?.toLowerCase().startsWith(wanted) ?? false);
  }
  if (filters.status) {
    const wanted = comparableStatus(filters.status);
    tests.push(({ status }) => comparableStatus(status) === wanted);
  }
  if (filters.since || filters.until) {
    const [since, until] = timeSpan(filters.since, filters.until, nowMs);
    tests.push(({ time = "" }) => Date.parse(time) >= since && Date.parse(time) <= until);
  }
  return tests.length === 0 ? records : records.filter((record) => tests.every((test) => test(record)));
}

/** `In review` and `IN_REVIEW` are the same status. */
function comparableStatus(status = ""): string {
  return status.toLowerCase().replace(/[\s-]/g, "_");
}

/** Kinds are separated by commas, and may be plural. `thread` covers a thread's entries too. */
function kindsNamed(typed: string, known: Set<string>): string[] {
  return typed.toLowerCase().split(/[\s,]+/).filter(Boolean).flatMap((word) => {
    const singulars = [word, word.replace(/ies$/, "y"), word.replace(/s$/, "")];
    const kind = singulars.find((singular) => known.has(singular));
    if (kind === "thread") return ["thread", "entry"];
    if (kind) return [kind];
    const hint = `${didYouMean(word, known)}The kinds are ${[...known].join(", ")}`;
    throw new CockpitError("usage", `There is no kind "${word}"`, hint);
  });
}
