import { CockpitError } from "../base/errors.ts";
import type { Session } from "../core/session.ts";

export function isPerson({ actor, frontEnd }: Session): boolean {
  return actor.shell === undefined && frontEnd.reachesPerson();
}

export function requirePerson(session: Session, action: string, hint: string): void {
  if (isPerson(session)) return;
  const why = whyNoPerson(session);
  const reason = why ? `, and ${why}` : "";
  throw new CockpitError("refused", `Only a person can ${action}, at a terminal or on the web board${reason}`, hint);
}

function whyNoPerson({ actor: { shell }, frontEnd: { fromShell, ownProcess } }: Session): string | undefined {
  if (shell) return fromShell && `${fromShell} ${shell}`;
  return ownProcess ? "this command's input is not a terminal" : undefined;
}
