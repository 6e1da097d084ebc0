import { CockpitError } from "../base/errors.ts";
import { isPersonAtTerminal } from "../core/actor.ts";
import type { Session } from "../core/session.ts";

/** A request to the web board is from whoever was given its token: a person, unless an agent's shell printed it. */
export function isPerson({ actor }: Session): boolean {
  return actor.via === "http" ? actor.shell === undefined : isPersonAtTerminal(actor);
}

export function requirePerson(session: Session, deed: string, hint: string): void {
  if (isPerson(session)) return;
  const { via, shell } = session.actor;
  const origin = via === "http" ? "this link was printed in" : "this is";
  const reason = shell === undefined || via === "mcp" ? "" : `, and ${origin} a shell of ${shell}`;
  throw new CockpitError("refused", `Only a person can ${deed}, at a terminal or on the web board${reason}`, hint);
}
