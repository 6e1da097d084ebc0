import { compareEvents, type LedgerEvent } from "./event.ts";
import type { Ledger } from "./ledger.ts";

/**
 * Tells whether an event had been written when `at` was. The ledger's order alone cannot: each branch counts its clock
 * on from where it forked, so a merge brings later events that sort earlier. Nor can the time alone, as machines differ.
 */
export function writtenBy(ledger: Ledger, at: LedgerEvent): (event: LedgerEvent) => boolean {
  let ancestors: Set<string> | undefined;
  return (event) => {
    if (compareEvents(event, at) > 0) return false;
    if (Date.parse(event.time) <= Date.parse(at.time)) return true;
    ancestors ??= ancestorsOf(ledger, at);
    return ancestors.has(event.hash);
  };
}

/** The hashes of the events that led to this one, which came before it whatever their times say. */
function ancestorsOf(ledger: Ledger, at: LedgerEvent): Set<string> {
  const previous = new Map(ledger.from(0).map(({ hash, prev }) => [hash, prev]));
  const ancestors = new Set<string>();
  for (let hash: string | null | undefined = at.prev; hash; hash = previous.get(hash)) ancestors.add(hash);
  return ancestors;
}
