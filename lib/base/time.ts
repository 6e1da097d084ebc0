import { CockpitError } from "./errors.ts";

const UNIT_MS: Record<string, number> = { s: 1e3, m: 6e4, h: 36e5, d: 864e5, w: 6048e5 };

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
  const time = /^\d{4}-\d\d-\d\d([T ]|$)/.test(typed)
    ? Date.parse(typed.length === 10 ? typed + timeOfDay : typed)
    : NaN;
  if (!Number.isNaN(time)) return time;
  throw new CockpitError(
    "usage",
    `"${typed}" is not a date`,
    "Write it as 2027-01-31, 2027-01-31T14:00Z, or an age such as 2h",
  );
}
