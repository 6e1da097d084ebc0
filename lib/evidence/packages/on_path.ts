// Which program a command gets when it gives only a name.

import { basename, dirname, normalize } from "pathe";
import { isWithin } from "../../base/paths.ts";
import { textOrNothing } from "../../store/files.ts";
import { findProgram, type FoundProgram } from "./programs.ts";

export type NameQuestion = { name: string; searchPath: string[]; root: string };

/** The first program of this name on the path. pyenv's shim stands for the program of the version that is chosen. */
export function findOnPath({ name, searchPath, root }: NameQuestion): FoundProgram | undefined {
  const found = findProgram({ program: name, searchPath });
  const prefix = found && prefixBehindShim(found.path, root);
  return prefix ? findProgram({ program: `${prefix}/bin/${name}` }) ?? found : found;
}

/** The installation that a shim of pyenv's leads to; undefined for any other program. */
export function prefixBehindShim(program: string, root: string): string | undefined {
  if (basename(dirname(program)) !== "shims") return undefined;
  const pyenv = dirname(dirname(program));
  const chosen = Deno.env.get("PYENV_VERSION") || textOrNothing(`${root}/.python-version`) ||
    textOrNothing(`${pyenv}/version`);
  return `${pyenv}/versions/${/[\w.+-]+/.exec(chosen ?? "")?.[0] ?? "system"}`;
}

/** The folder of the environment that is activated. Every shell starts in conda's `base`, so that one does not count. */
export function activatedEnvironment(valueOf: (variable: string) => string | undefined): string | undefined {
  const isCondaBase = valueOf("CONDA_DEFAULT_ENV") === "base";
  const folder = valueOf("VIRTUAL_ENV") || (isCondaBase ? undefined : valueOf("CONDA_PREFIX"));
  return folder ? normalize(folder) : undefined;
}

export function liesIn(environment: string | undefined, { path }: FoundProgram): boolean {
  return environment !== undefined && isWithin(environment, path);
}
