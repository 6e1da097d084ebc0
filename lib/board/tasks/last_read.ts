// Each task as a caller last read it, so that an edit cannot replace a value that its caller has never seen.

import { hashText } from "../../base/hash.ts";
import type { Session } from "../../core/session.ts";
import { callerKey } from "../../sharing/presence.ts";
import type { Task } from "../task.ts";

export const GUARDED = [
  "text",
  "notes",
  "priority",
  "after",
  "parent",
  "labels",
  "assignee",
  "criteria",
  "pull_request",
] as const;

export type GuardedField = typeof GUARDED[number];

/** The fingerprint of each field. */
type Reading = Partial<Record<GuardedField, string>>;

const CACHE_VERSION = 1;
const READINGS_KEPT = 100;

/** Equal for equal values of a field. A criterion counts by its text alone, since a tick overwrites nobody's words. */
export function fingerprintOf(value: unknown): string {
  const items = Array.isArray(value) ? value.map((item) => item?.text ?? item) : [value ?? ""];
  return hashText(JSON.stringify(items.filter((item) => item !== ""))).slice(0, 12);
}

/** One file for each name, so that agents never write over each other's, and ended processes leave none behind. */
function cacheName({ actor }: Session): string {
  return `tasks-read-${hashText(actor.name).slice(0, 16)}`;
}

/** Oldest first. */
function readingsOf(session: Session): Map<string, Reading> {
  return new Map(session.workspace.cache.read<[string, Reading][]>(cacheName(session), CACHE_VERSION));
}

function keyOf(session: Session, taskId: string): string {
  return `${callerKey(session)} ${taskId}`;
}

/** Undefined if the caller has not read the task lately. */
export function lastRead(session: Session, taskId: string): Reading | undefined {
  return readingsOf(session).get(keyOf(session, taskId));
}

export function markRead(session: Session, task: Task, fields: readonly GuardedField[] = GUARDED): void {
  const readings = readingsOf(session);
  const key = keyOf(session, task.id);
  const reading = { ...readings.get(key) };
  for (const field of fields) reading[field] = fingerprintOf(task[field]);
  // Deleting first moves the task to the end, where the newest are.
  readings.delete(key);
  readings.set(key, reading);
  session.workspace.cache.write(cacheName(session), CACHE_VERSION, [...readings].slice(-READINGS_KEPT));
}
