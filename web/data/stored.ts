import { type Signal, signal } from "@preact/signals";

/** The value kept in this browser under `key`. Storage may be disabled, in which case nothing is kept. */
export function recall<T>(key: string): T | undefined {
  try {
    return JSON.parse(localStorage.getItem(`cockpit:${key}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Keeps a value across reloads; undefined forgets it. */
export function remember(key: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(`cockpit:${key}`);
    else localStorage.setItem(`cockpit:${key}`, JSON.stringify(value));
  } catch { /* Storage is full or disabled; the value still lives in this tab. */ }
}

/** The keys in use that start with `prefix`. */
export function storedKeys(prefix: string): string[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(`cockpit:${prefix}`));
    return keys.map((key) => key.slice("cockpit:".length));
  } catch {
    return [];
  }
}

/** A signal that survives a reload and follows the other tabs of this address. */
export function storedSignal<T>(key: string, fallback: T): Signal<T> {
  const stored = signal(recall<T>(key) ?? fallback);
  stored.subscribe((value) => remember(key, value === fallback ? undefined : value));
  addEventListener("storage", (event) => {
    if (event.key === `cockpit:${key}`) stored.value = recall<T>(key) ?? fallback;
  });
  return stored;
}
