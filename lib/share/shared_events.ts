import type { BoardHome } from "../core/board_home.ts";
import { AUTOMATIC_ACTOR, kindOfEvent, type RecordKind } from "../core/record_kind.ts";
import { refusals } from "../core/refusals.ts";
import type { LedgerEvent } from "../store/ledger/event.ts";

/** Whether an event goes to the board's home. What cockpit noticed or refused is about one worktree, and stays there. */
export function belongsInHome(home: BoardHome, kinds: readonly RecordKind[], { type, actor }: LedgerEvent): boolean {
  const kind = kindOfEvent(kinds, type);
  if (actor === AUTOMATIC_ACTOR || kind?.name === refusals.name) return false;
  return home.settings.isPrivate || kind?.scope === "everyone";
}
