import { CockpitError } from "../base/errors.ts";

const MINTED = /^(task|adr|run|claim|decision|report|premise|hyp|stage|blocker|handover|ev)-[0-9a-z]{4,}$/i;

/** An id of the caller's choosing, such as "H1". It must not pass for one that cockpit makes, of any kind. */
export function requireOwnName(typed: string, kind: string): string {
  if (/^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u.test(typed) && !MINTED.test(typed)) return typed;
  const hint = "Choose one short word such as H1 or P1, or leave the id out to have one made";
  throw new CockpitError("refused", `"${typed}" cannot be the id of a new ${kind}`, hint);
}
