import type { Session } from "../core/session.ts";
import type { Transaction } from "../core/transaction.ts";
import type { LedgerEvent } from "../store/ledger/event.ts";
import { isThreadEvent } from "./events.ts";
import { appendEntry, startThread } from "./format/append.ts";
import { addEntries } from "./merge.ts";
import { locateTopic } from "./storage/locate.ts";

/** Puts the entries of lost events back in their places. Only those of threads that travel with the code are in events. */
export function restoreEntries(events: readonly LedgerEvent[], transaction: Transaction, { workspace }: Session): void {
  const folder = `${workspace.context}/threads`;
  const lost = events.filter(isThreadEvent).flatMap(({ data }) => data.entry ? [{ ...data, entry: data.entry }] : []);
  for (const [topic, records] of Map.groupBy(lost, (record) => record.topic)) {
    const header = startThread({ ...records[0]!, created: records[0]!.entry.time });
    const recorded = records.map(({ entry }) => entry).reduce(appendEntry, header);
    const path = `${folder}/${locateTopic(folder, topic)}`;
    transaction.replace(path, addEntries(transaction.read(path) ?? "", recorded));
  }
}
