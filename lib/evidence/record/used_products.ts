// The code that a run used which was made from the project's source, in a way that no record accounts for.

import { join } from "pathe";
import { isWithin } from "../../base/paths.ts";
import { familyOf } from "../../code/language.ts";
import { withoutHome } from "../../platform/user.ts";
import { programName } from "../observe/programs.ts";
import { look } from "../outside/looks.ts";
import type { LocalPackage } from "../packages/owners.ts";
import { isBinary, isMadeFromSource, ranBuildTool } from "./build_products.ts";
import { textOfCommand } from "./command_scripts.ts";
import type { FinishedRun } from "./finished_run.ts";
import { installedCodeOf } from "./record_programs.ts";

export type UsedProduct = {
  /** Its path, or else what to call it. */
  name: string;
  builtMs: number;
  /** Matches the files that products of its kind are made from. */
  sources: RegExp;
};

const COMPILED_SOURCE =
  /\.(c|cc|cpp|cxx|h|hh|hpp|hxx|cu|cuh|mm|f|f90|rs|go|zig|swift|java|kt|scala|cs|fs|hs|ml|pyx|pxd)$/i;
const JAVASCRIPT_SOURCE = /\.([cm]?ts|tsx|jsx|vue|svelte|proto|graphql)$/;
const SCHEMA = /\.(proto|thrift|fbs|graphql|idl|g4)$/;

/** `read` holds the files that the run was seen to read, with their hashes. */
export async function usedProducts(
  read: Map<string, string | undefined>,
  localPackages: LocalPackage[],
  finished: FinishedRun,
): Promise<UsedProduct[]> {
  const { earlier } = finished;
  const { keys } = finished.present;
  const wasMadeByRun = (path: string, hash: string | undefined): boolean =>
    hash !== undefined &&
    earlier.some(({ outputs }) => keys.matches(outputs?.[path]?.hash, hash) && !outputs![path]!.guessed);
  // Where a recorded run made it, that record says what from, unless a build tool has since judged it up to date.
  const seen = [...read].filter(([path, hash]) =>
    isMadeFromSource(path, finished) && (ranBuildTool(finished) || !wasMadeByRun(path, hash))
  );
  const paths = new Set([...seen.map(([path]) => path), ...binariesWithinReach(finished)]);
  return [
    ...Array.from(paths, (path) => productAt(path, finished)),
    ...await productsOutside(finished),
    ...ownPackages(localPackages, finished),
  ];
}

function productAt(path: string, finished: FinishedRun): UsedProduct {
  const { before, present, ignored } = finished;
  const builtMs = before.stats.get(path)?.writtenMs ?? finished.endedMs;
  if (isBinary(path, finished)) return { name: path, builtMs, sources: COMPILED_SOURCE };
  // A compiler rewrites only the files whose source changed, so the newest in their folder dates the last build.
  const folder = ignored.entryFor(path) ?? path;
  const folderBuiltMs = present.once(`built ${folder}`, () => {
    const beside = before.stats.entries().filter(([other]) => isWithin(folder, other));
    return beside.reduce((latest, [, { writtenMs }]) => Math.max(latest, writtenMs), builtMs);
  });
  return { name: path, builtMs: folderBuiltMs, sources: familyOf(path) === "javascript" ? JAVASCRIPT_SOURCE : SCHEMA };
}

/** What an unobserved command may start: the binaries that it names, or any at all if it is CMake's test runner. */
function binariesWithinReach(finished: FinishedRun): string[] {
  const { observation, before, invocation } = finished;
  if (observation.blindSpots.size === 0) return [];
  const words = textOfCommand(finished).split(/[^\w./+-]+/);
  const runsAny = words.some((word) => programName(word) === "ctest");
  const paths = runsAny ? [...before.stats.keys()] : words.map((word) => join(invocation.folder, word));
  return paths.filter((path) => before.stats.has(path) && isBinary(path, finished));
}

/** The programs and libraries of a build folder outside the repository. */
async function productsOutside(finished: FinishedRun): Promise<UsedProduct[]> {
  const paths = installedCodeOf(finished).filter((path) => !finished.observation.places.spell(path).inside);
  const found = paths.length > 0 ? await look(finished.present.root, "findBuildProducts", { paths }) : [];
  return found.map(({ path, builtMs }) => ({ name: withoutHome(path), builtMs, sources: COMPILED_SOURCE }));
}

/** A copy of the project's own package, as `pip install .` leaves it, or what an install compiled of it. */
function ownPackages(packages: LocalPackage[], { observation }: FinishedRun): UsedProduct[] {
  const own = packages.filter(({ source }) => observation.places.spell(source).inside);
  return own.map(({ name, installedMs, module }) => ({
    name: `the installed package ${name}`,
    builtMs: installedMs,
    sources: module ? new RegExp(`(^|/)${RegExp.escape(module)}(/|$)`) : COMPILED_SOURCE,
  }));
}
