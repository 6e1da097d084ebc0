import { clip, oneLine } from "../base/text.ts";
import type { LedgerEvent } from "../store/ledger/event.ts";
import { kindOfEvent, recordIdOf } from "./record_kind.ts";
import type { Session } from "./session.ts";

const SUMMARY_BYTES_MAX = 240;

/** An event as replies give it. */
export interface LogEntry extends Pick<LedgerEvent, "id" | "clock" | "time" | "actor" | "via"> {
  type: string;
  /** The record or thread that it is about. */
  subject: string | null;
  summary: string;
}

export function logEntry(event: LedgerEvent, { app }: Session): LogEntry {
  const { id, clock, time, actor, via, type } = event;
  const kind = kindOfEvent(app.kinds, type);
  const subject = kind?.subjectOf?.(event) ?? recordIdOf(event) ?? null;
  const summary = clip(oneLine(kind?.describe(event) ?? ""), SUMMARY_BYTES_MAX);
  return { id, clock, time, actor, via, type, subject, summary };
}

export function logLine({ id, time, actor, type, summary }: LogEntry): string {
  return `${time.slice(0, 19)}Z  ${id}  ${actor}  ${type}  ${summary}`.trimEnd();
}
