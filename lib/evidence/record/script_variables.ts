// Only Python reports the variables that it reads, and not from a copy of the environment. The rest are found in the
// text of the code.

import { NAMED_INPUTS_MAX, SOURCE_BYTES_MAX } from "../../base/limits.ts";
import { isSource, languageOf } from "../../code/language.ts";
import { textOrNothing } from "../../store/files.ts";
import { isBinary } from "./build_products.ts";
import { scriptsOf } from "./command_scripts.ts";
import { type FinishedRun, mayBeIgnored } from "./finished_run.ts";

/** As shells, makefiles and config files spell a variable. */
const EXPANDED = /\$(?:ENV\{|\{(?:oc\.env:|env:)?|\()?([A-Za-z_]\w*)/g;
/** As R, Rust, Go, C, Ruby and Julia ask for one. */
const ASKED_FOR = /(?:[gG]etenv|LookupEnv|env::var(?:_os)?|ENV(?:\.fetch)?)[([]["']([A-Za-z_]\w*)/g;
const COPIES_ENVIRONMENT = /\benviron\s*(\.(copy|items)\(|[),}])/;
const QUOTED_NAME = /["']([A-Z][A-Z0-9_]*)["']/g;

/** Adds the exported variables that the command's shell line, its scripts, its config files or its programs name. */
export function addScriptVariables(finished: FinishedRun): void {
  const { invocation: { command, env }, observation } = finished;
  const { parsed = [], others = [] } = Object.groupBy(
    scriptsOf(finished),
    ([path]) => languageOf(path) ? "parsed" : "others",
  );
  const scripts = [...command, ...others.map(([, text]) => text)];
  const copiers = parsed.map(([, text]) => text).filter((text) => COPIES_ENVIRONMENT.test(text));
  const quoted = namesIn(copiers, QUOTED_NAME);
  const named = new Set([
    ...namesIn(scripts, EXPANDED),
    ...namesIn([...scripts, ...sourceOfPrograms(finished)], ASKED_FOR),
    ...quoted,
  ]);
  const prefixes = quoted.filter((name) => name.endsWith("_"));
  // Most such names are the script's own, so one that is not exported is not worth recording.
  for (const name of Object.keys({ ...Deno.env.toObject(), ...env })) {
    if (named.has(name) || prefixes.some((prefix) => name.startsWith(prefix))) observation.variables.add(name);
  }
}

function namesIn(texts: string[], pattern: RegExp): string[] {
  return texts.flatMap((text) => Array.from(text.matchAll(pattern), ([, name]) => name!));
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
