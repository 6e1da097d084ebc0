import { CockpitError } from "./errors.ts";

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 7 * 86_400_000 };

/** The span that `--since` and `--until` name, in milliseconds. A bare date is a whole day in UTC, as stored times are. */
export function timeSpan(
  since: string | undefined,
  until: string | undefined,
  nowMs: number,
): [from: number, to: number] {
  return [
    since ? instant(since, "T00:00:00.000Z", nowMs) : -Infinity,
    until ? instant(until, "T23:59:59.999Z", nowMs) : Infinity,
  ];
}

function instant(typed: string, timeOfDay: string, nowMs: number): number {
  const [, count, unit] = /^(\d+)\s*([smhdw])$/.exec(typed) ?? [];
  if (unit) return nowMs - Number(count) * UNIT_MS[unit]!;
  const startsWithDate = /^\d{4}-\d\d-\d\d([T ]|$)/.test(typed);
  const isBareDate = typed.length === "YYYY-MM-DD".length;
  const time = Date.parse(isBareDate ? typed + timeOfDay : typed);
  if (startsWithDate && !Number.isNaN(time)) return time;
  throw new CockpitError(
    "usage",
    `"${typed}" is not a date`,
    "Write it as 2027-01-31, 2027-01-31T14:00Z, or an age such as 2h",
  );
}
