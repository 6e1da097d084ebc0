import type { Result } from "../../data/api.ts";
import { RECORD_ID } from "../../shell/records.ts";

export type LogEvent = Result<"log">["events"][number];

/** The summary without the id that it opens with, which a link makes needless. */
export function gistOf(summary: string): string {
  return summary.replace(new RegExp(`^${RECORD_ID.source}:?\\s+`), "");
}

/** Such as "task taken: Write the parser". */
export function eventLine(event: LogEvent): string {
  return [event.type.replace(/[._]/g, " "), gistOf(event.summary)].filter(Boolean).join(": ");
}
