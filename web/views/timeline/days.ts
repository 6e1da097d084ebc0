import { computed } from "@preact/signals";
import { language } from "../../words/language.ts";
import type { LogEvent } from "./wording.ts";
import { timelineWords } from "./words.ts";

export interface DayHeading {
  id: string;
  day: string;
}

const formats = computed(() => ({
  day: new Intl.DateTimeFormat(language.value, { dateStyle: "full" }),
  time: new Intl.DateTimeFormat(language.value, { timeStyle: "short" }),
}));

/**
 * The events, with a heading wherever the day changes in the reader's time zone. Events are in the ledger's order, so
 * after a merge a day may come twice.
 */
export function withDayHeadings(events: readonly LogEvent[]): (LogEvent | DayHeading)[] {
  const items: (LogEvent | DayHeading)[] = [];
  let lastDay = "";
  for (const event of events) {
    const time = new Date(event.time);
    if (time.toDateString() !== lastDay) items.push({ id: `day of ${event.id}`, day: nameOfDay(time) });
    lastDay = time.toDateString();
    items.push(event);
  }
  return items;
}

function nameOfDay(time: Date): string {
  const day = new Date();
  if (time.toDateString() === day.toDateString()) return timelineWords.today;
  day.setDate(day.getDate() - 1);
  if (time.toDateString() === day.toDateString()) return timelineWords.yesterday;
  return formatted(time, formats.value.day);
}

export function timeOfDay(time: string): string {
  return formatted(new Date(time), formats.value.time);
}

/** An imported event may have a time that is none, and formatting that would throw. */
function formatted(time: Date, format: Intl.DateTimeFormat): string {
  return Number.isNaN(time.getTime()) ? "" : format.format(time);
}
