// The only place that asks the system for the time. Features read the clock of their session or workspace, which a test
// can move. Deadlines and durations use `performance.now()`, which no change to the system's time disturbs.

/** Gives the time in milliseconds since 1970. */
export type Clock = () => number;

export const systemClock: Clock = Date.now;

/** A moment as records store it, in UTC. */
export function isoTime(timeMs: number): string {
  return new Date(timeMs).toISOString();
}
