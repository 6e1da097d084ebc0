import { IS_WINDOWS } from "./os.ts";
import { isAbsolute, toNativePath } from "./paths.ts";

/** The separator of the folders in PATH, PYTHONPATH and the like. */
export const PATH_LIST_SEPARATOR = IS_WINDOWS ? ";" : ":";

/** The folders of a PATH that do not depend on the working folder. A relative one would find a clone's own program. */
export function searchPathOf(path: string | undefined): string[] {
  return (path ?? "").split(PATH_LIST_SEPARATOR).filter(isAbsolute);
}

export function trustedPath(): string {
  return searchPathOf(Deno.env.get("PATH")).join(PATH_LIST_SEPARATOR);
}

/** Where a Python virtual environment keeps a program: the file, and the word that starts it in the system's shell. */
export function inVirtualEnvironment(environment: string, program: string): { file: string; word: string } {
  const file = IS_WINDOWS ? `${environment}/Scripts/${program}.exe` : `${environment}/bin/${program}`;
  return { file, word: toNativePath(file) };
}

/** The files that a program's path may stand for. */
export function executablesAt(path: string): string[] {
  return IS_WINDOWS ? [path, `${path}.exe`] : [path];
}

/** The names under which the system's shell finds a program. On Windows, `npm` is `npm.cmd`. */
export function programFilesFor(program: string): string[] {
  return IS_WINDOWS ? [program, `${program}.cmd`, `${program}.bat`] : [program];
}
