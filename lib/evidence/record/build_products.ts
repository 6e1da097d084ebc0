// Compiled and generated code. It was made from something, and a run that uses it rests on that too.

import { basename } from "pathe";
import { ancestry, extensionOf, parentOf } from "../../base/paths.ts";
import { isSource } from "../../code/language.ts";
import { isAbsolute } from "../../platform/paths.ts";
import { startOf } from "../inputs/path_kinds.ts";
import { isBuildTool } from "../observe/programs.ts";
import { BUILD_FOLDER_MARKS } from "../packages/build_folders.ts";
import { textOfCommand } from "./command_scripts.ts";
import { type FinishedRun, mayBeIgnored } from "./finished_run.ts";

const COMPILED = /\.(o|obj|a|lib|so(\.\d+)*|dylib|dll|exe|pyd|node|wasm|class|jar|rlib|rmeta|beam|[gp]ch|test)$/i;
/** What compilers and build tools write beside the code. */
const BOOKKEEPING = /\.(d|map|tsbuildinfo|ninja_(log|deps))$/;
const FOLDER_MARKS = ["CACHEDIR.TAG", ...BUILD_FOLDER_MARKS];
const USUAL_BUILD_FOLDER = /(^|\/)(dist|_?build|out|lib|bin|obj|target|gen|_*generated_*|\.next|\.svelte-kit)[^/]*\//;
/** Written from git's tags when a Python package is installed, and from no source. */
const VERSION_FILE = /(^|\/)_version\.py$/;
/** Endings that no data set uses. */
const ALWAYS_BINARY = /\.(o|a|rlib|jar|class|wasm)$/;
/** The first bytes of an ELF or a Mach-O program. */
const BINARY_STARTS = ["\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"];

export function ranBuildTool(finished: FinishedRun): boolean {
  const { observation, present } = finished;
  return present.once("ran a build tool", () => {
    // What an unobserved script starts shows only in its text.
    const unseenWords = observation.blindSpots.size > 0 ? textOfCommand(finished).split(/[^\w.-]+/) : [];
    return observation.ranBuildTool || unseenWords.some(isBuildTool);
  });
}

/** Whether a file is surely a tool's work, so that a change to it during a run is no person's edit. */
export function isBuildProduct(path: string, finished: FinishedRun): boolean {
  if (isAbsolute(path) || path.startsWith("~/")) return false;
  if (isBinary(path, finished)) return true;
  if (!finished.ignored.entryFor(path)) return false;
  const isGenerated = isSource(path) && USUAL_BUILD_FOLDER.test(path);
  return isGenerated || BOOKKEEPING.test(path) || isInBuildFolder(path, finished);
}

/** Whether a file is code that git's history does not account for, so that it must have been made from something. */
export function isMadeFromSource(path: string, finished: FinishedRun): boolean {
  if (VERSION_FILE.test(path)) return false;
  const isScript = (): boolean => isSource(path) || executableKindOf(path, finished) !== undefined;
  return isBinary(path, finished) || (mayBeIgnored(path, finished) && isScript());
}

export function isBinary(path: string, finished: FinishedRun): boolean {
  // Data sets use some of these endings too, such as .obj and .test, but not with a NUL among their first bytes.
  if (COMPILED.test(path)) return ALWAYS_BINARY.test(path) || startOf(path, finished.present).includes("\0");
  return executableKindOf(path, finished) === "binary";
}

/** Undefined for a file that is not a program. */
function executableKindOf(path: string, finished: FinishedRun): "binary" | "script" | undefined {
  const hasProgramName = /^(\.out|\.bin|)$/.test(extensionOf(basename(path)));
  if (!hasProgramName || !finished.before.stats.get(path)?.isExecutable) return undefined;
  const start = startOf(path, finished.present);
  if (start.startsWith("#!")) return "script";
  return BINARY_STARTS.some((known) => start.startsWith(known)) ? "binary" : undefined;
}

function isInBuildFolder(path: string, { present, ignored }: FinishedRun): boolean {
  return ancestry(parentOf(path)).some((folder) =>
    ignored.entryFor(folder) && FOLDER_MARKS.some((mark) => present.exists(`${folder}/${mark}`))
  );
}

/** The build folders outside the repository, known by the files in them that the run read. */
export function outsideBuildFolders(namesRead: Iterable<string>): string[] {
  return [...namesRead].filter((name) => FOLDER_MARKS.includes(basename(name))).map(parentOf);
}
