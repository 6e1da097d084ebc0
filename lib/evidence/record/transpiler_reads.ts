// What a runner's transpiler and resolver go by: their settings, and the names that an import may mean. They read these
// in native code, or not at all while their caches are warm.

import { dirname, resolve } from "pathe";
import { childOf, foldersAbove } from "../../base/paths.ts";
import { textOrNothing } from "../../store/files.ts";
import type { Observation } from "../observe/observation.ts";
import { statFile } from "./snapshot.ts";

const SETTINGS = ["tsconfig.json", "jsconfig.json", ".swcrc"];
/** A relative path in a JSON text, as under `extends` and `references`. */
const RELATIVE_PATH = /"(\.{1,2}\/[^"*\\]+|[^"*\\]+\.json)"/g;
const MODULE_ENDINGS = [".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".json"];

export function addTranspilerReads(observation: Observation): void {
  const { executions, touches, places: { root } } = observation;
  const modules = [...executions].filter(([path, { transpiled }]) => transpiled && touches.get(path)?.inside)
    .map(([path]) => path);
  if (modules.length === 0) return;
  const folders = new Set([".", ...foldersAbove(modules)]);
  const candidates = [...folders].flatMap((folder) => SETTINGS.map((name) => childOf(folder, name)));
  const settings = new Set(candidates.filter((path) => statFile(root, path)).map((path) => `${root}/${path}`));
  observation.search(root, `**/{${SETTINGS.join()}}`);
  // The set grows as it is walked.
  for (const file of settings) {
    observation.read(file);
    for (const other of settingsNamedIn(file, observation)) settings.add(other);
  }
  // An import with no ending means the first of several files, and a folder's index only if there is none.
  for (const stem of new Set(modules.map((path) => path.replace(/\.\w+$/, "")))) {
    for (const name of new Set([stem, stem.replace(/\/index$/, "")])) {
      for (const ending of MODULE_ENDINGS) observation.look(`${root}/${name}${ending}`);
    }
  }
}

function settingsNamedIn(file: string, { places }: Observation): string[] {
  const isProjectFile = (absolute: string): boolean => {
    const { path, inside } = places.resolve(absolute);
    return inside && !!statFile(places.root, path)?.isFile;
  };
  const text = isProjectFile(file) ? textOrNothing(file) ?? "" : "";
  const targets = Array.from(text.matchAll(RELATIVE_PATH), ([, target]) => resolve(dirname(file), target!));
  return targets.flatMap((path) => [path, `${path}.json`, `${path}/tsconfig.json`])
    .filter((path) => path.endsWith(".json") && isProjectFile(path));
}
