import { CockpitError } from "../base/errors.ts";
import type { Session } from "../core/session.ts";

/** An id of the caller's choosing, such as "H1". It must not pass for one that cockpit makes, of any kind. */
export function requireOwnName({ app }: Session, typed: string, kind: string): string {
  const prefix = /^([a-z]+)-[0-9a-z]{4,}$/.exec(typed.toLowerCase())?.[1];
  const looksMade = prefix !== undefined && (prefix === "ev" || app.kinds.some(({ idPrefix }) => idPrefix === prefix));
  if (/^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u.test(typed) && !looksMade) return typed;
  const hint = "Choose one short word such as H1 or P1, or leave the id out to have one made";
  throw new CockpitError("refused", `"${typed}" cannot be the id of a new ${kind}`, hint);
}
