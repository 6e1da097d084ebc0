import { hashText } from "../../base/hash.ts";
import { childOf } from "../../base/paths.ts";
import { storedHashes } from "../inputs/stored_hashes.ts";
import { hashPackages } from "../packages/all_packages.ts";
import { hashPins, LOCK_FILES } from "../packages/lock_files.ts";
import type { Toolchain } from "../runs/run_record.ts";
import { type FinishedRun, foldersOfCommand } from "./finished_run.ts";
import { recordOnPath } from "./record_on_path.ts";
import type { LoadedPackages } from "./record_packages.ts";
import { recordPrograms } from "./record_programs.ts";
import { withoutEmpty } from "./without_empty.ts";

/** The programs, packages and lock files that a run used. */
export async function recordToolchain(finished: FinishedRun, loaded: LoadedPackages): Promise<Toolchain> {
  const { environments } = loaded;
  const { observation: { observers, versions, installations, blindSpots }, before, present } = finished;
  // A program without a hook may be in either language, and Deno's hook does not see packages.
  const sawPackages = blindSpots.size === 0 && !observers.has("deno");
  const loadedFrom = (ecosystem: string): boolean => environments.some((it) => it.ecosystem === ecosystem);
  const python = blindSpots.size > 0 || observers.has("python") || loadedFrom("python");
  const javascript = !sawPackages || observers.has("node") || loadedFrom("node");

  const used = [LOCK_FILES.tools];
  if (python) used.push(LOCK_FILES.python);
  if (javascript) used.push(LOCK_FILES.javascript);
  const byLine = pathsOf(used.flatMap(({ byLine }) => byLine), finished);
  const whole = pathsOf(used.flatMap(({ whole }) => whole), finished);
  const hashed = sawPackages ? whole : [...whole, ...byLine];
  const hashes = await storedHashes(hashed, present);
  const unseenFolders = sawPackages ? [] : before.packages.filter((path) => python || path.endsWith("node_modules"));
  const installed = new Map<string, string | undefined>();
  for (const folder of unseenFolders) installed.set(folder, await hashPackages(folder, present));
  const outside = [...installations].map(([place, contents]) => {
    return [`${place.split(" ")[0]} ${hashText(place).slice(0, 16)}`, hashText(contents)];
  });
  return {
    versions,
    ...withoutEmpty({
      programs: await recordPrograms(finished, loaded.unownedPrograms),
      onPath: await recordOnPath(finished),
      environments,
      lockFiles: hashesOf(hashed, (path) => hashes.get(path)),
      pins: hashesOf(sawPackages ? byLine : [], (path) => hashPins(present.workspace, path, environments)),
      packages: hashesOf(unseenFolders, (folder) => installed.get(folder)),
      installations: Object.fromEntries(outside),
    }),
  };
}

/** Where files of these names would apply to the command: in its folder, and in each above it in the repository. */
function pathsOf(names: string[], finished: FinishedRun): string[] {
  return [...foldersOfCommand(finished)].flatMap((folder) => names.map((name) => childOf(folder, name)));
}

function hashesOf(paths: string[], hashOf: (path: string) => string | undefined): Record<string, string> {
  const pairs = paths.map((path) => [path, hashOf(path)]);
  return Object.fromEntries(pairs.filter(([, hash]) => hash !== undefined));
}
