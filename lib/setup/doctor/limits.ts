/** How long `doctor` waits for the write lock. Writes take milliseconds, so a longer hold is a stopped process. */
export const LOCK_PROBE_MS = 2_000;
