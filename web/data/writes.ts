// The writes that this tab sends. Each has a key, and a retry has the same key, so that the server makes it only once.

/** From these counts the page tells the person's own doing from other people's. */
export const writes = {
  /** How many have been sent, ever. */
  begun: 0,
  /** How many have been sent, and do not show on the page yet. */
  pending: 0,
};

/** The keys of the writes that are not known to have been made, by their request. `subject` is its first argument. */
const unanswered = new Map<string, { key: string; subject: unknown }>();
let givenKey: string | undefined;

/** Gives `key` to the write that `send` starts at once. A draft keeps its own key, which outlives the tab. */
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
  const key = givenKey ?? unanswered.get(request)?.key ?? crypto.randomUUID();
  givenKey = undefined;
  unanswered.set(request, { key, subject: Object.values(input)[0] });
  return key;
}

/**
 * Forgets this write's key, and those of earlier writes to the same record. This write may have reversed one of
 * them, as reopening a task does a tick, and then to tick it again is no retry.
 */
export function noteAnswered(key: string): void {
  const answered = [...unanswered.values()].find((write) => write.key === key);
  for (const [request, { subject }] of unanswered) {
    if (subject === answered?.subject) unanswered.delete(request);
  }
}
