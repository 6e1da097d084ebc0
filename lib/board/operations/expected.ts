// Keeps a save from silently replacing what someone else wrote in the meantime.

import * as z from "zod/mini";
import { CockpitError } from "../../base/errors.ts";
import * as field from "../../core/fields.ts";
import type { Session } from "../../core/session.ts";
import type { Task } from "../task.ts";
import { fingerprintOf, GUARDED, type GuardedField, lastRead } from "../tasks/last_read.ts";

export const WAS = field.optional(field.anyText("The text that you saw; the call is refused if it has changed since"));

export const SEEN = field.optional(
  field.deferred(
    () => z.record(z.string(), z.unknown()),
    'Fields as you read them, such as {"notes":"Old"}; the call is refused if one has changed since',
  ),
);

function changedSinceRead(what: string, reread = "Read it again"): CockpitError {
  return new CockpitError("conflict", `${what} changed since you read it`, `${reread}, then decide what to keep`);
}

export function refuseIfChanged(what: string, was: string | undefined, now: string): void {
  if (was !== undefined && was !== now) throw changedSinceRead(`The ${what} has`);
}

export function refuseIfFieldsChanged(task: Task, seen: Record<string, unknown> = {}): void {
  for (const [key, value] of Object.entries(seen)) {
    const name = GUARDED.find((guarded) => guarded === key);
    if (!name) throw new CockpitError("usage", `seen has an unknown field "${key}"`, `It takes: ${GUARDED.join(", ")}`);
    if (fingerprintOf(value) !== fingerprintOf(task[name])) throw changedSinceRead(`The task's ${name}`);
  }
}

/** For a caller that does not say what it saw. `fields` are those that its edit would replace. */
export function refuseIfChangedSinceRead(session: Session, task: Task, fields: readonly GuardedField[]): void {
  const read = lastRead(session, task.id) ?? {};
  const changed = fields.filter((name) => read[name] !== undefined && read[name] !== fingerprintOf(task[name]));
  if (changed.length === 0) return;
  const show = session.frontEnd.spelling === "mcp" ? "cockpit_show" : `\`cockpit show ${task.id}\``;
  throw changedSinceRead(`The task's ${changed.join(" and ")}`, `Read it again with ${show}`);
}
