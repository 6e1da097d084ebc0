import { computed } from "@preact/signals";
import { language } from "./language.ts";

const formats = computed(() => ({
  relative: new Intl.RelativeTimeFormat(language.value, { numeric: "auto", style: "narrow" }),
  day: new Intl.DateTimeFormat(language.value, { dateStyle: "medium" }),
  moment: new Intl.DateTimeFormat(language.value, { dateStyle: "medium", timeStyle: "medium" }),
}));

export function formatNumber(value: number, maximumSignificantDigits?: number): string {
  return value.toLocaleString(language.value, { maximumSignificantDigits });
}

export function formatMoment(time: Date): string {
  return formats.value.moment.format(time);
}

/** "5m ago" within a week, and the date after that. */
export function formatAge(time: Date, nowMs: number): string {
  const { relative, day } = formats.value;
  const minutes = Math.floor((nowMs - time.getTime()) / 60_000);
  if (minutes < -1 || minutes >= 7 * 24 * 60) return day.format(time);
  if (minutes < 1) return relative.format(0, "second");
  if (minutes < 60) return relative.format(-minutes, "minute");
  const hours = Math.floor(minutes / 60);
  return hours < 24 ? relative.format(-hours, "hour") : relative.format(-Math.floor(hours / 24), "day");
}

export function formatDuration(ms: number): string {
  const inUnit = (value: number, unit: string): string =>
    value.toLocaleString(language.value, { style: "unit", unit, unitDisplay: "narrow", maximumFractionDigits: 1 });
  if (ms < 60_000) return inUnit(ms / 1000, "second");
  return ms < 3_600_000 ? inUnit(ms / 60_000, "minute") : inUnit(ms / 3_600_000, "hour");
}
