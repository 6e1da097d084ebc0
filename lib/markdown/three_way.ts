// Three-way merges of single values and of sets.

export type Three<T> = [base: T, ours: T, theirs: T];

export function mapThree<T, U>([base, ours, theirs]: Three<T>, convert: (side: T) => U): Three<U> {
  return [convert(base), convert(ours), convert(theirs)];
}

/** The side that changed; undefined if both did, differently. */
export function pick<T>([base, ours, theirs]: Three<T>): T | undefined {
  if (ours === theirs || theirs === base) return ours;
  return ours === base ? theirs : undefined;
}

/** Keeps what either side added, and drops what either removed. */
export function mergeLists([base, ours, theirs]: Three<string[]>): string[] {
  const all = [...new Set([...ours, ...theirs])];
  return all.filter((item) => !base.includes(item) || (ours.includes(item) && theirs.includes(item)));
}
