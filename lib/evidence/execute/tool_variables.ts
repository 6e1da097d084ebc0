// Variables that interpreters and tools read themselves, and that can change a result.

import { relative, resolve } from "pathe";
import { leavesRoot } from "../../base/paths.ts";
import { PATH_LIST_SEPARATOR } from "../../platform/search_path.ts";
import { isSkippedPath } from "../../store/walk_tree.ts";
import type { CloneKeys } from "../inputs/clone_key.ts";
import type { Program, RunRecord } from "../runs/run_record.ts";

type ByTool = { python: string[]; node: string[]; builds: string[] };

/** People export these for one job: to deselect tests, switch off every `assert`, or pick a configuration or a target. */
const SETTINGS: ByTool = {
  python: [
    ...["PYTHONOPTIMIZE", "PYTHONHASHSEED", "DJANGO_SETTINGS_MODULE"],
    ...["PYTEST_ADDOPTS", "PYTEST_PLUGINS", "PYTEST_DISABLE_PLUGIN_AUTOLOAD"],
  ],
  node: ["NODE_ENV", "BABEL_ENV"],
  builds: ["GOFLAGS", "GOOS", "GOARCH", "RUSTFLAGS"],
};

/** Node's options mostly suit the machine, as a memory limit does. These choose tests or code. */
const NODE_SETTING = /--(test-|conditions|(no-)?experimental-|throw-deprecation)/;

/** These are mostly set once for a machine, so a rerun elsewhere must not ask for them. */
const OF_MACHINE: ByTool = {
  python: ["PYTHONPATH", "MYPYPATH", "PYTHONWARNINGS", "PYTHONDEVMODE"],
  node: ["NODE_PATH"],
  builds: ["CC", "CXX", "CFLAGS", "CXXFLAGS", "CGO_ENABLED", "RUSTUP_TOOLCHAIN"],
};

function isCompiler({ name }: Program): boolean {
  return /^(cc|gcc|[cg]\+\+|clang(\+\+)?|go|cargo|rustc)$/.test(name);
}

function namesFor(run: RunRecord, { python, node, builds }: ByTool): string[] {
  const { observers, usedBuildTool, blindSpots, toolchain } = run;
  // Linters and type checkers skip work as build tools do, and compile nothing.
  const isInterpreted = observers.includes("python") || observers.includes("node");
  const mayCompile = usedBuildTool && (!isInterpreted || blindSpots || toolchain?.programs?.some(isCompiler));
  return [
    ...observers.includes("python") ? python : [],
    ...observers.includes("node") ? node : [],
    ...mayCompile ? builds : [],
  ];
}

/** The settings of this run's tools that the caller has exported. */
export function exportedToolSettings(run: RunRecord): string[] {
  const names = namesFor(run, SETTINGS).filter((name) => Deno.env.get(name));
  return NODE_SETTING.test(Deno.env.get("NODE_OPTIONS") ?? "") ? [...names, "NODE_OPTIONS"] : names;
}

/** For each of the machine's variables that the caller has exported and that bears on this run, a hash of its value. */
export function hashMachineVariables(run: RunRecord, root: string, keys: CloneKeys): Record<string, string> {
  const hashes: Record<string, string> = {};
  for (const name of ["TZ", ...namesFor(run, OF_MACHINE)]) {
    const exported = Deno.env.get(name);
    const value = exported && name.endsWith("PATH") ? projectFoldersIn(exported, root) : exported;
    if (value) hashes[name] = keys.idOf(value);
  }
  return hashes;
}

/** In words, the first of the machine's variables that this caller has otherwise than the run had it. */
export function otherMachineVariable(run: RunRecord, root: string, keys: CloneKeys): string | undefined {
  const then = run.machineVariables ?? {};
  const now = hashMachineVariables(run, root, keys);
  const name = Object.keys({ ...then, ...now }).find((name) => then[name] !== now[name]);
  if (name === undefined) return undefined;
  if (!now[name]) return `it ran with ${name} exported`;
  return then[name] ? `it ran with another value of ${name}` : `it ran with ${name} unset`;
}

/** What a search path finds outside the repository is followed as packages are, so only these entries count. */
function projectFoldersIn(searchPath: string, root: string): string {
  const folders = searchPath.split(PATH_LIST_SEPARATOR).map((folder) => relative(root, resolve(root, folder)) || ".");
  return [...new Set(folders.filter((folder) => !leavesRoot(folder) && !isSkippedPath(folder)))].join("\0");
}
