export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** What `event` gives, or undefined if that takes longer than `ms`. */
export function within<T>(ms: number, event: Promise<T>): Promise<T | undefined> {
  const { promise, resolve } = Promise.withResolvers<undefined>();
  // Not `setTimeout`, whose first use loads a part of Node. This timer keeps the process alive only while it has a listener.
  const deadline = AbortSignal.timeout(Math.max(0, Math.ceil(ms)));
  deadline.onabort = () => resolve(undefined);
  return Promise.race([promise, event]).finally(() => deadline.onabort = null);
}
