// Tests skip themselves, and scripts take another way, where a program is not installed. Installing it is a change.

import { basename, resolve } from "pathe";
import { MISSED_PROGRAMS_MAX } from "../../base/limits.ts";
import { parentOf } from "../../base/paths.ts";
import { textOfCommand } from "./command_scripts.ts";
import { type FinishedRun, searchPathOfCommand } from "./finished_run.ts";

/** The command must end after the name, or any sentence with "which" would match. */
const ASKS_FOR_PROGRAM = /(?:^|\bif|[;&|(!`]|-c)\s*(?:command -v|which|type -[pP]) +(\w[\w.+-]*) *(?:$|2?>|[;&|)`])/gm;
const PROGRAM_NAME = /^\w[\w.+-]*$/;

/** Each place on PATH where a program that the run did without could appear, as a record spells it. */
export async function placesOfMissedPrograms(finished: FinishedRun): Promise<string[]> {
  const { observation: { places }, before, present } = finished;
  const onPath = [...new Set(searchPathOfCommand(finished).map((folder) => resolve(folder)))];
  // Launchers such as `npm run` and `uv run` put these in front.
  const ofPackages = before.packages.flatMap((folder) =>
    [".bin", "bin", "Scripts"].map((name) => resolve(present.root, folder, name))
  );
  const missed: string[] = [];
  for (const program of new Set([...soughtEverywhere(onPath, finished), ...askedForUnseen(finished)])) {
    if (!await present.look("findProgram", { program, searchPath: [...ofPackages, ...onPath] })) missed.push(program);
  }
  const paths = missed.slice(0, MISSED_PROGRAMS_MAX).flatMap((name) => onPath.map((folder) => `${folder}/${name}`));
  return paths.map((path) => places.spell(path).path);
}

/** A name that was missed in only some of the folders was found in a later one, or was no search for a program. */
function soughtEverywhere(onPath: string[], { observation }: FinishedRun): string[] {
  const { places, outside: { missed, missedByLibrary, missedInTrace } } = observation;
  const folders = onPath.filter((folder) => !places.spell(folder).inside);
  const misses = missed.union(missedByLibrary).union(missedInTrace);
  const names = [...misses].filter((path) => parentOf(path) === folders[0]).map((path) => basename(path));
  return names.filter((name) => folders.every((folder) => misses.has(`${folder}/${name}`)));
}

/** Without strace, nothing sees the system search for a program to start, or a shell answer `command -v`. */
function askedForUnseen(finished: FinishedRun): string[] {
  const { blindSpots, observers, programs } = finished.observation;
  if (observers.has("strace") || blindSpots.size === 0) return [];
  const inScripts = Array.from(textOfCommand(finished).matchAll(ASKS_FOR_PROGRAM), ([, name]) => name!);
  return [...programs.keys().filter((name) => PROGRAM_NAME.test(name)), ...inScripts];
}
