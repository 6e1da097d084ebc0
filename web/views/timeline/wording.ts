import type { Result } from "../../data/api.ts";
import { RECORD_ID } from "../../shell/records.ts";
import { withoutMarks } from "../../ui/plain_text.ts";
import { eventNames } from "./event_names.ts";

export type LogEvent = Result<"log">["events"][number];

/** The events whose summary is the start of a Markdown text. */
const SUMMARIZED_BY_BODY = ["handover.left", "task.noted"];

/** The summary without the id that it opens with, which a link makes needless. */
export function gistOf({ type, summary }: Pick<LogEvent, "type" | "summary">): string {
  const gist = summary.replace(new RegExp(`^${RECORD_ID.source}:?\\s+`), "");
  return SUMMARIZED_BY_BODY.includes(type) ? withoutMarks(gist) : gist;
}

/** Such as "Task taken". A type that a later version added is spelled out as it is. */
export function nameOfEvent(type: string): string {
  return Reflect.get(eventNames, type) ?? type.replace(/[._]/g, " ");
}

/** Such as "Task taken: Write the parser". */
export function eventLine(event: LogEvent): string {
  return [nameOfEvent(event.type), gistOf(event)].filter(Boolean).join(": ");
}
