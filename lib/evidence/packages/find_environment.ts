// The packages that a command would find in a clone that has not run it. Nothing is started to find out: opening a
// clone must run none of its code.

import { basename, dirname, normalize } from "pathe";
import { statThroughLinks, textOrNothing } from "../../store/files.ts";
import { visibleEntries } from "../../store/walk_tree.ts";
import { homeFolder } from "../../platform/user.ts";
import { prefixBehindShim } from "./on_path.ts";
import { findProgram } from "./programs.ts";

export type EnvironmentQuestion = {
  ecosystem: "python" | "r";
  root: string;
  /** The environment that the repository itself is expected to hold, if any. */
  ownPrefix?: string;
  /** The programs that would tell, the likeliest first: absolute paths, or names to look for in `searchPath`. */
  programs: string[];
  searchPath: string[];
};

/** The folders that hold the packages, in the order they are searched; none if no environment is found. */
export function findEnvironment({ ecosystem, root, ownPrefix, programs, searchPath }: EnvironmentQuestion): string[] {
  const own = ownPrefix && ecosystem === "python" ? pythonFolders(ownPrefix) : [];
  if (own.length > 0) return own;
  const found = programs.values().map((program) => findProgram({ program, searchPath })).find(Boolean);
  if (!found) return [];
  if (ecosystem === "r") return rFolders(found.path);
  return pythonFolders(prefixBehindShim(found.path, root) ?? pythonPrefix(found.path));
}

function pythonPrefix(program: string): string {
  const above = dirname(dirname(program));
  // A virtual environment's programs are links to those of the Python that made it.
  if (statThroughLinks(`${above}/pyvenv.cfg`)) return above;
  const folder = dirname(normalize(Deno.realPathSync(program)));
  return /^(bin|Scripts)$/.test(basename(folder)) ? dirname(folder) : folder;
}

/** The folders of packages of the Python environment at `prefix`. */
export function pythonFolders(prefix: string): string[] {
  const libraries = visibleEntries(`${prefix}/lib`)
    .filter(({ name, isDirectory }) => isDirectory && /^python3/.test(name))
    .map(({ name }) => `lib/${name}`);
  const settings = textOrNothing(`${prefix}/pyvenv.cfg`);
  const isVirtual = settings !== undefined;
  const includesBase = isVirtual && /^include-system-site-packages *= *true/m.test(settings);
  const base = includesBase ? /^home *= *(.+)/m.exec(settings)?.[1] : undefined;
  return [
    ...isVirtual ? [] : libraries.map((library) => `${homeFolder()}/.local/${library}/site-packages`),
    // Debian's Python keeps what pip installs under /usr/local, ahead of what apt installs.
    ...libraries.map((library) => `${prefix}/local/${library}/dist-packages`),
    ...libraries.flatMap((library) => [`${prefix}/${library}/site-packages`, `${prefix}/${library}/dist-packages`]),
    `${prefix}/Lib/site-packages`,
    ...base && dirname(base) !== prefix ? pythonFolders(dirname(base.trim())) : [],
  ].filter((folder) => statThroughLinks(folder));
}

function rFolders(program: string): string[] {
  const prefix = dirname(dirname(normalize(Deno.realPathSync(program))));
  const chosen = ["R_LIBS", "R_LIBS_USER"].flatMap((name) => Deno.env.get(name)?.split(/:(?![\\/]\w+\\)|;/) ?? []);
  const usual = ["local/lib/R/site-library", "lib/R/site-library", "lib/R/library", "library"];
  return [...chosen, ...usual.map((folder) => `${prefix}/${folder}`)].filter((folder) => statThroughLinks(folder));
}
