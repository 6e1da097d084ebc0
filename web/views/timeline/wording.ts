import { RECORD_ID } from "../../shell/records.ts";
import type { LogEvent } from "./event_list.ts";

/** The summary without the id that it opens with, which a link makes needless. */
export function gistOf(summary: string): string {
  return summary.replace(new RegExp(`^${RECORD_ID.source}:?\\s+`), "");
}

/** Such as "task taken: Write the parser". */
export function eventLine(event: LogEvent): string {
  return [event.type.replace(/[._]/g, " "), gistOf(event.summary)].filter(Boolean).join(": ");
}
