// Files of which only a part, or only the meaning, can have had an effect: parsed data, executed notebooks and R.

import { byPath } from "../../base/paths.ts";
import { formatOf, hashOfPart, NO_SUCH_PART, WHOLE } from "../../code/parts/parts.ts";
import { cachedParts } from "../../code/source_cache.ts";
import type { UnitHashes } from "../../code/units.ts";
import { splitKey } from "../inputs/dependency_key.ts";
import type { FinishedRun } from "./finished_run.ts";
import { codeOfR } from "./r_code.ts";

/** For each file, the parts that count, as `--dep` or the language says. No observer reports these. */
export type Declared = Map<string, string[]>;

/** Also makes inputs of those files, so call this before the inputs are worked out. */
export async function declareParts(finished: FinishedRun): Promise<Declared> {
  const { invocation, observation, present: { root } } = finished;
  const declared: Declared = new Map((await codeOfR(finished)).map((path) => [path, [WHOLE]]));
  for (const path of declared.keys()) observation.read(`${root}/${path}`);
  for (const pattern of invocation.deps ?? []) {
    const part = splitKey(pattern, root);
    if (!part) continue;
    observation.read(`${root}/${part.path}`);
    // A link is an input of its own, and the part lies in the file that it leads to.
    declared.getOrInsert(observation.places.resolve(`${root}/${part.path}`).path, []).push(part.key);
  }
  return declared;
}

/** Whether the run executed this notebook, and did nothing else with what was in it. */
export function ranNotebook(path: string, { observation }: FinishedRun): boolean {
  return formatOf(path) === "notebook" && observation.loads.keysParsed(path) !== undefined;
}

/** `files` holds the hash of each file as the run read it. */
export async function recordParts(
  files: [path: string, hash: string][],
  declared: Declared,
  { observation, present }: FinishedRun,
): Promise<Record<string, UnitHashes>> {
  const recorded = byPath<UnitHashes>();
  for (const [path, hash] of files) {
    const names = declared.get(path) ?? observation.loads.keysParsed(path);
    const parts = names && await cachedParts(present.root, path, hash);
    if (!parts) continue;
    recorded[path] = names.includes(WHOLE)
      ? { ...parts.all }
      : Object.fromEntries(names.map((name) => [name, hashOfPart(parts, name) ?? NO_SUCH_PART]));
  }
  return recorded;
}
