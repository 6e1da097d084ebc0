import { type Definition, keyOf, type Use } from "./code_graph.ts";

export interface Caller extends Definition {
  line: number;
  /** What it uses, on the shortest way to the edited code. */
  calls: Definition;
  /** 1 for a direct caller. */
  depth: number;
  /** One step on the way was matched by name alone. */
  inferred: boolean;
}

/**
 * All that reaches `targets`, directly or not: the certain callers nearest first, then those that take one guess.
 * A second guess is never made, since chains of guesses would reach most of a repository.
 */
export function callersOf(targets: Definition[], usesOf: (definition: Definition) => Use[]): Caller[] {
  const seen = new Set(targets.map(keyOf));
  const callers: Caller[] = [];
  const guesses: { use: Use; depth: number }[] = [];
  const add = ({ from, to, line }: Use, depth: number, inferred: boolean): void => {
    if (!seen.has(keyOf(from))) callers.push({ ...from, line, calls: to, depth, inferred });
    seen.add(keyOf(from));
  };
  const follow = ({ path, name }: Definition, depth: number, inferred: boolean): void => {
    for (const use of usesOf({ path, name })) {
      if (!use.inferred) add(use, depth + 1, inferred);
      else if (!inferred) guesses.push({ use, depth: depth + 1 });
    }
  };
  for (const target of targets) follow(target, 0, false);
  // An array's iterator also visits the callers that are added on the way.
  for (const caller of callers) follow(caller, caller.depth, false);
  for (const { use, depth } of guesses) add(use, depth, true);
  for (const caller of callers) if (caller.inferred) follow(caller, caller.depth, true);
  return callers;
}
