import { CockpitError } from "../base/errors.ts";
import { abbreviates, matchId } from "../base/ids.ts";
import type { LedgerEvent } from "../store/ledger/event.ts";
import { Session } from "./session.ts";

/** The event that an id or a unique prefix names. */
export function findEvent({ workspace: { ledger } }: Session, id: string): LedgerEvent | undefined {
  const matches = [];
  for (const event of ledger.newestFirst(Infinity, id)) {
    if (event.id === id) return event;
    if (abbreviates(id, event.id)) matches.push(event);
  }
  return matchId(matches, id);
}

/** A session that sees the records as they were just after an event; with no event, the same session. */
export function sessionAt(session: Session, eventId: string | undefined): Session {
  if (eventId === undefined) return session;
  const event = findEvent(session, eventId);
  if (event) return new Session(session.caller, session.call, event);
  throw new CockpitError("not_found", `Event not found with ID: ${eventId}`, "See `cockpit log` for the ids");
}
