/** Choices that are the same for the same seed. */
export function randomFrom(seed: number) {
  const below = (bound: number) => Math.floor((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32 * bound);
  return { below, one: <T>(items: T[]) => items[below(items.length)] };
}
