import type { Definition, Use } from "./code_graph.ts";

export interface Caller extends Definition {
  line: number;
  /** What it uses, on the shortest way to the edited code. */
  calls: Definition;
  /** 1 for a direct caller. */
  depth: number;
  /** Some step on the way was matched by name alone. */
  inferred: boolean;
}

const keyOf = ({ path, name }: Definition) => `${path}\0${name}`;

/** All that reaches `targets`, directly or not: the certain callers nearest first, then the inferred ones. */
export function callersOf(targets: Definition[], uses: Use[]): Caller[] {
  const usesOf = Map.groupBy(uses, (use) => keyOf(use.to));
  const depths = new Map(targets.map((target) => [keyOf(target), 0]));
  const callers: Caller[] = [];
  for (const inferred of [false, true]) {
    // A map's iterator also visits the entries that are added on the way.
    for (const [key, depth] of depths) {
      for (const use of usesOf.get(key) ?? []) {
        if (depths.has(keyOf(use.from)) || (use.inferred && !inferred)) continue;
        depths.set(keyOf(use.from), depth + 1);
        callers.push({ ...use.from, line: use.line, calls: use.to, depth: depth + 1, inferred });
      }
    }
  }
  return callers;
}
