import type { LedgerEvent } from "../store/ledger/event.ts";
import type { Entry } from "./format/thread.ts";

const VERBS = {
  "thread.said": "wrote in",
  "thread.acknowledged": "acknowledged",
  "thread.handed_off": "handed off",
  "thread.status_set": "set the status of",
} as const;

export type ThreadEventType = keyof typeof VERBS;

export interface ThreadEventData {
  topic: string;
  entry_id: string;
  /** As they stood after the entry. */
  ball: string;
  status: string;
  /** Only for threads that travel with the code: the ledger is published, and others may be private. */
  entry?: Entry;
}

export function isThreadEvent<Event extends LedgerEvent>(event: Event): event is Event & LedgerEvent<ThreadEventData> {
  return Object.hasOwn(VERBS, event.type);
}

export function describeEvent(event: LedgerEvent): string | undefined {
  if (!isThreadEvent(event)) return undefined;
  const { topic, entry, ball, status } = event.data;
  const verb = VERBS[event.type as ThreadEventType];
  return `${verb} ${topic}${entry ? `: ${entry.title}` : ""} (${status}, ball: ${ball})`;
}
