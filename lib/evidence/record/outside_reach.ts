// When some of a run's reads cannot be seen, the outside files that it could have reached count as read.

import { resolve } from "pathe";
import { isWithin } from "../../base/paths.ts";
import { isAbsolute } from "../../platform/paths.ts";
import { holdsEveryonesFiles } from "../../platform/system_paths.ts";
import { homeFolder, withHome } from "../../platform/user.ts";
import { shellLineOf } from "../observe/programs.ts";
import { look } from "../outside/looks.ts";
import { scriptsOf, textOfCommand } from "./command_scripts.ts";
import type { FinishedRun } from "./finished_run.ts";
import { type ShellPaths, shellPaths } from "./shell_paths.ts";

/** An absolute, upward or home path: as a quoted text, or as a word of a command or a settings file. */
const PATH =
  /(["'`])((?:~|\.\.|[A-Z]:)?\/[^"'`\n\0]{1,500})\1|(?<=^|[\s=<,(]|[\s=]-[IL])((?:~|\$HOME|\.\.|[A-Z]:)?\/[^\s"'`,;|&<>)\0]{1,500})/gm;
/** From the part that holds a wildcard or a placeholder on, a path is not known before the run. */
const UNKNOWN_END = /\/[^/]*[*?{$%[].*$/;
const SHELL_FILE = /\.((ba|z|k)?sh|bats|sbatch|slurm)$/;
const SHELL_START = /^#!.*\b(ba|da|z|k)?sh\b/;

/**
 * Adds all that the user allowed, what the project's links lead to, the files that a hook saw being looked for, and
 * each path that the command, its settings, its scripts or the config files that it read spell out or compute.
 * Gives the name of a shell script with a path that cannot be worked out, if there is one.
 */
export async function addOutsideWithinReach(finished: FinishedRun): Promise<string | undefined> {
  const { observation, observation: { places }, before, present, invocation } = finished;
  if (!observation.mayWriteUnseen) return undefined;
  const cwd = resolve(present.root, invocation.folder);
  const links = [...before.stats].filter(([, { isFile }]) => !isFile).map(([path]) => `${present.root}/${path}`);
  const inArguments = invocation.command.slice(1).filter((word) => isAbsolute(word) || word.startsWith("../"));
  const scripts = observation.blindSpots.size > 0 ? followShellScripts(finished, cwd) : [];
  // A script passes through the folders above the repository on its way elsewhere.
  const computed = scripts.flatMap(({ paths }) => paths)
    .filter((path) => !isWithin(path.replace(UNKNOWN_END, "") || "/", present.root));
  const named = [...new Set([...inArguments, ...pathsIn(textWithSettings(finished)), ...computed])].map((path) => {
    const knownPart = path.replace(/^\$HOME/, "~").replace(UNKNOWN_END, "");
    return resolve(cwd, withHome(knownPart));
  });
  const mayBeOutsideData = (path: string): boolean =>
    !holdsEveryonesFiles(path) && !isWithin(path, homeFolder()) && !/\/s?bin\//.test(path) &&
    !places.spell(path).inside;
  const guessed = [...new Set([...observation.outside.files, ...named])].filter(mayBeOutsideData);
  // A build folder is made from the source, on which the run rests already, and each later build changes it.
  const built = guessed.length > 0 ? await look(present.root, "findBuildProducts", { paths: guessed }) : [];
  for (const { path } of built) observation.outsideCode.add(path);
  const data = guessed.filter((path) => !built.some((product) => product.path === path));
  for (const path of [...present.allowed, ...links, ...data]) {
    const place = places.resolve(path);
    const touch = observation.touches.get(place.path);
    if (place.inside || touch?.read || touch?.wrote) continue;
    observation.assumeRead(path);
  }
  return scripts.find(({ hasUnknown }) => hasUnknown)?.name;
}

/** The paths of the command's shell line, and of each shell script that it may have run. */
function followShellScripts(finished: FinishedRun, cwd: string): (ShellPaths & { name: string })[] {
  const { invocation: { command, env }, present: { root, top } } = finished;
  const follow = (name: string, text: string, own: Record<string, string>): ShellPaths & { name: string } => {
    const variables = { ...Deno.env.toObject(), ...env, ...own };
    return { name, ...shellPaths(text, { top: resolve(root, top), folder: cwd, variables }) };
  };
  const scripts = [...scriptsOf(finished)].filter(([path, text]) => SHELL_FILE.test(path) || SHELL_START.test(text));
  const inScripts = scripts.map(([path, text]) => {
    const file = resolve(root, path);
    const at = command.findIndex((word) => resolve(cwd, word) === file);
    const args = [file, ...at < 0 ? [] : command.slice(at + 1)];
    return follow(path, text, { ...Object.fromEntries(args.entries()), BASH_SOURCE: file });
  });
  return [follow("its shell line", shellLineOf(command) ?? "", {}), ...inScripts];
}

/** All the text in which a run may name a file: its command, its scripts and the values of its variables. */
export function textWithSettings(finished: FinishedRun): string {
  const { observation, invocation: { env = {} } } = finished;
  const variables = [...observation.variables].map((name) => env[name] ?? Deno.env.get(name) ?? "");
  return [textOfCommand(finished), ...variables, ...Object.values(env)].join("\n");
}

function pathsIn(text: string): string[] {
  return Array.from(text.matchAll(PATH), ([, , quoted, bare]) => quoted ?? bare!).filter((path) =>
    !path.startsWith("//")
  );
}
