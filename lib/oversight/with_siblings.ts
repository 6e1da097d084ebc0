import type { Session } from "../core/session.ts";
import { type Projection, typeFilter } from "../store/ledger/ledger.ts";

/** A projection with the unmerged events of sibling worktrees too. They come last, so it must not rely on order. */
export async function foldWithSiblings<State>(
  session: Session,
  projection: Projection<State>,
  copy: (state: State) => State = structuredClone,
): Promise<State> {
  const wants = typeFilter(projection.types);
  const events = (await session.unmerged()).filter(({ type }) => wants(type));
  if (events.length === 0) return session.fold(projection);
  const state = copy(session.fold(projection));
  for (const event of events) projection.apply(state, event);
  return state;
}
