// A JavaScript resolver tries several names for each import. Recorded one by one, those misses would crowd a folder,
// and then any new file in it would be a change.

import { basename } from "pathe";
import { CROWDED_FOLDER_ENTRIES_MIN } from "../../base/limits.ts";
import { childOf, parentOf } from "../../base/paths.ts";
import { familyOf } from "../../code/language.ts";
import type { TreePlan } from "../inputs/trees.ts";
import type { Observation } from "../observe/observation.ts";

/** A path as an import would name it, and the ending that was tried. It has no character that a glob acts on. */
const CANDIDATE = /^([\w./-]+?)((?:\/index)?(?:\.(?:[cm]?[jt]sx?|d|json|node|snap))*)$/;

/** Finds the missing paths that are only other spellings of loaded modules. If they are many, one tree replaces them. */
export function moduleRivals(
  missing: string[],
  { executions }: Observation,
): { paths: Set<string>; trees: TreePlan[] } {
  const modules = executions.keys().filter((path) => familyOf(path) === "javascript");
  const loaded = new Set(modules.flatMap((path) => CANDIDATE.exec(path)?.slice(1, 2) ?? []));
  const rivals = missing.flatMap((path) => {
    const [, stem, ending] = CANDIDATE.exec(path) ?? [];
    const isRival = stem && !stem.startsWith("..") && loaded.has(stem.replace("__snapshots__/", ""));
    return isRival ? [{ path, stem, ending: ending! }] : [];
  });
  if (rivals.length < CROWDED_FOLDER_ENTRIES_MIN) return { paths: new Set(), trees: [] };
  const named = Array.from(Map.groupBy(rivals, ({ stem }) => parentOf(stem)), ([folder, group]) => {
    // Where a name was missing altogether, a folder of that name was not searched for its index.
    const endings = group.flatMap(({ ending }) => ending === "" ? ["", "/index.*", "/package.json"] : ending);
    return childOf(folder, anyOf(group.map(({ stem }) => basename(stem))) + anyOf(endings));
  });
  return { paths: new Set(rivals.map(({ path }) => path)), trees: [{ folder: ".", select: { named: named.sort() } }] };
}

function anyOf(words: string[]): string {
  const distinct = [...new Set(words)].sort();
  return distinct.length === 1 ? distinct[0]! : `{${distinct.join()}}`;
}
