import { CockpitError } from "../../base/errors.ts";
import * as field from "../../core/fields.ts";

export const WAS = field.optional(field.anyText("The text that you saw; the call is refused if it has changed since"));

/** Keeps a save from silently replacing what someone else wrote in the meantime. */
export function refuseIfChanged(what: string, was: string | undefined, now: string): void {
  if (was === undefined || was === now) return;
  throw new CockpitError(
    "conflict",
    `The ${what} has changed since you read it`,
    "Read it again, then decide what to keep",
  );
}
