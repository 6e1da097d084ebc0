// The variables that a run used, as far as no hook reported them.

import { NAMED_INPUTS_MAX, SOURCE_BYTES_MAX } from "../../base/limits.ts";
import { familyOf, isSource, languageOf } from "../../code/language.ts";
import { textOrNothing } from "../../store/files.ts";
import { exportedAmong } from "../execute/settings.ts";
import { isBinary } from "./build_products.ts";
import { scriptsOf } from "./command_scripts.ts";
import { type FinishedRun, mayBeIgnored } from "./finished_run.ts";
import * as names from "./variable_names.ts";

/**
 * Adds the exported variables that the command's shell line, its scripts, its config files or its programs name. Gives
 * those that are named but not exported, and the prefixes that are named.
 */
export function addScriptVariables(finished: FinishedRun): string[] {
  const { invocation, observation: { variables, libraryVariables, observers } } = finished;
  const scripts = [...scriptsOf(finished)];
  if (observers.has("node") || observers.has("deno")) {
    for (const name of names.readByJavaScript(invocation.command, scripts)) variables.add(name);
  }
  if (libraryVariables.size > 0) {
    for (const name of libraryVariables.intersection(names.mentionedIn(scripts))) variables.add(name);
  }

  const inPrograms = names.askedFor(sourceOfPrograms(finished));
  const { quoted } = names.namedByCopiers(scripts);
  const named = [...new Set([...namedIn(invocation.command, scripts, finished), ...inPrograms, ...quoted])];
  for (const name of exportedAmong(named, invocation.env)) variables.add(name);

  // These names are published, so none is taken from a masked word or from a file that git ignores.
  const published = scripts.filter(([path]) => !mayBeIgnored(path, finished));
  const { lookedUp } = names.namedByCopiers(published);
  const publishable = new Set([...namedIn(finished.command, published, finished), ...inPrograms, ...lookedUp]);
  return [...publishable].filter((name) => /^[A-Z][A-Z\d_]*$/.test(name) && !variables.has(name))
    .slice(0, NAMED_INPUTS_MAX).sort();
}

function namedIn(command: string[], scripts: names.Scripts, { observation }: FinishedRun): string[] {
  const mayLackHook = observation.blindSpots.size > 0 || !observation.observers.has("python");
  const python = scripts.filter(([path]) => mayLackHook && familyOf(path) === "python").map(([, text]) => text);
  return [
    ...names.namedByScripts(command, scripts),
    ...names.readByJavaScript(command, scripts),
    ...names.namedByJavaScript(scripts),
    ...names.askedFor(python),
    ...names.prefixesIn(scripts),
  ];
}

/** The source of the project's compiled programs, if the run started one or may have. Of a large project, only some. */
function sourceOfPrograms(finished: FinishedRun): string[] {
  const { observation, before, present } = finished;
  const ranProgram = observation.blindSpots.size > 0 || observation.ranBuildTool ||
    observation.touches.entries().some(([path, { inside, read }]) => inside && read && isBinary(path, finished));
  if (!ranProgram) return [];
  const sources = before.stats.entries().filter(([path, { bytes }]) =>
    isSource(path) && !languageOf(path) && bytes <= SOURCE_BYTES_MAX && !mayBeIgnored(path, finished)
  );
  return sources.take(NAMED_INPUTS_MAX).map(([path]) => textOrNothing(`${present.root}/${path}`) ?? "").toArray();
}
