// The writes that this tab sends. Each has a key, and a retry has the same key, so that the server makes it only once.

import { UNANSWERED_WRITES_MAX } from "../limits.ts";
import { storedSignal } from "./stored.ts";

/** From these counts the page tells the person's own doing from other people's. */
export const writes = {
  /** How many have been sent, ever. */
  begun: 0,
  /** How many have been sent, and do not show on the page yet. */
  pending: 0,
};

/** A write that is not known to have been made. */
interface Unanswered {
  request: string;
  key: string;
  /** Its first argument, which names the record that it is about. */
  subject: string;
}

/** Kept in the browser, because a retry may come after a reload, or from the tab that a restarted server opens. */
const unanswered = storedSignal<Unanswered[]>("unanswered writes", []);
let givenKey: string | undefined;

/** Gives `key` to the write that `send` starts at once. A draft keeps its own key, whatever else is sent with its words. */
export function withKey<T>(key: string, send: () => T): T {
  givenKey = key;
  try {
    return send();
  } finally {
    givenKey = undefined;
  }
}

export function keyFor(name: string, input: object): string {
  const request = `${name} ${JSON.stringify(input)}`;
  const key = givenKey ?? unanswered.peek().find((write) => write.request === request)?.key ?? crypto.randomUUID();
  givenKey = undefined;
  const subject = String(Object.values(input)[0]);
  const others = unanswered.peek().filter((write) => write.request !== request);
  unanswered.value = [...others, { request, key, subject }].slice(-UNANSWERED_WRITES_MAX);
  return key;
}

/**
 * Forgets this write's key, and those of earlier writes to the same record. This write may have reversed one of
 * them, as reopening a task does a tick, and then to tick it again is no retry.
 */
export function noteAnswered(key: string): void {
  const answered = unanswered.peek().find((write) => write.key === key);
  unanswered.value = unanswered.peek().filter(({ subject }) => subject !== answered?.subject);
}
