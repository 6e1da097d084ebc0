import { CockpitError } from "../base/errors.ts";
import type { Session } from "../core/session.ts";

/** The web board's token is shown only to whoever started it, and agents' tools give their commands no terminal. */
export function isPerson({ actor }: Session): boolean {
  return actor.via === "http" || (actor.via === "cli" && Deno.stdin.isTerminal());
}

export function requirePerson(session: Session, deed: string, hint: string): void {
  if (!isPerson(session)) {
    throw new CockpitError("refused", `Only a person can ${deed}, at a terminal or on the web board`, hint);
  }
}
