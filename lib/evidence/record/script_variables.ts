// Only Python reports the variables that it reads, and not from a copy of the environment. The rest are found in the
// text of the code.

import { NAMED_INPUTS_MAX, SOURCE_BYTES_MAX } from "../../base/limits.ts";
import { familyOf, isSource, languageOf } from "../../code/language.ts";
import { textOrNothing } from "../../store/files.ts";
import { isBinary } from "./build_products.ts";
import { scriptsOf } from "./command_scripts.ts";
import { type FinishedRun, mayBeIgnored } from "./finished_run.ts";

/** As shells, makefiles and config files spell a variable. */
const EXPANDED = /\$(?:ENV\{|\{(?:oc\.env:|env:)?|\()?([A-Za-z_]\w*)/g;
/** As R, Rust, Go, C, Ruby and Julia ask for one. */
const ASKED_FOR = /(?:[gG]etenv|LookupEnv|env::var(?:_os)?|ENV(?:\.fetch)?)[([]["']([A-Za-z_]\w*)/g;
const COPIES_ENVIRONMENT = /\benviron\s*(\.(copy|items|keys)\(|[),}])|\bfor \w+ in (os\.)?environ\b/;
/** As JavaScript hands all variables to a schema or a helper. A spread mostly passes them on to another program. */
const PASSES_ENVIRONMENT =
  /(?<!\.\.\.)\b(process|import\.meta)\.env\b(?!\s*[?.[])|\benv\b[^;\n]*["'](node:)?process["']|\bDeno\.env\.toObject/;
/** As a key or a property. */
const MEMBER_NAME = /(?:\.|["']|\b(?=\w+\s*:))([A-Z][A-Z0-9_]+)\b/g;
/** As JavaScript tells a library which variable to read: `option.env("PORT")`, `config.get("PORT")`, `env: "PORT"`. */
const NAMED_TO_LIBRARY = /\b(?:env\w*|get(?:OrThrow)?)(?:<[^>]*>)?[(:]\s*["']([A-Z][A-Z0-9_]+)["']/g;
const QUOTED_NAME = /["']([A-Z][A-Z0-9_]*)["']/g;
/** As in `auto_envvar_prefix="APP"` and `env.prefixed("APP_")`. */
const PREFIX = /prefix\w*["']?\s*[=:(]\s*["'](\w{2,})["']/gi;
const LOOKED_UP = /(?:\.get\(|\[)["']([A-Z][A-Z0-9_]*)["']/g;

/**
 * Adds the exported variables that the command's shell line, its scripts, its config files or its programs name. Gives
 * those that are named but not exported.
 */
export function addScriptVariables(finished: FinishedRun): string[] {
  const { invocation, observation } = finished;
  const exported = { ...Deno.env.toObject(), ...invocation.env };
  const scripts = [...scriptsOf(finished)];
  const inPrograms = namesIn(sourceOfPrograms(finished), ASKED_FOR);
  const quoted = namesIn(copiersAmong(scripts), QUOTED_NAME);
  const inJavaScript = namedByJavaScript(scripts);
  const named = new Set([...namedByScripts(invocation.command, scripts), ...inPrograms, ...inJavaScript, ...quoted]);
  const prefixes = quoted.filter((name) => name.endsWith("_"));
  for (const name of Object.keys(exported)) {
    if (named.has(name) || prefixes.some((prefix) => name.startsWith(prefix))) observation.variables.add(name);
  }
  for (const name of readForProject(observation.libraryVariables, scripts)) observation.variables.add(name);
  // These names are published, so none is taken from a masked word or from a file that git ignores.
  const published = scripts.filter(([path]) => !mayBeIgnored(path, finished));
  const lookedUp = namesIn(copiersAmong(published), LOOKED_UP);
  const names = new Set([
    ...namedByScripts(finished.command, published),
    ...inPrograms,
    ...namedByJavaScript(published),
    ...lookedUp,
  ]);
  const unset = [...names].filter((name) => /^[A-Z][A-Z\d_]*$/.test(name) && !Object.hasOwn(exported, name));
  return unset.slice(0, NAMED_INPUTS_MAX).sort();
}

type Scripts = [path: string, text: string][];

function namedByScripts(command: string[], scripts: Scripts): string[] {
  const texts = [...command, ...scripts.filter(([path]) => !languageOf(path)).map(([, text]) => text)];
  return [...namesIn(texts, EXPANDED), ...namesIn(texts, ASKED_FOR)];
}

function namedByJavaScript(scripts: Scripts): string[] {
  const texts = scripts.filter(([path]) => familyOf(path) === "javascript").map(([, text]) => text);
  const passing = texts.filter((text) => PASSES_ENVIRONMENT.test(text));
  return [...namesIn(texts, NAMED_TO_LIBRARY), ...namesIn(passing, MEMBER_NAME)];
}

/** Of the variables that libraries read, those that the project named to them, whole or by a prefix such as "APP". */
function readForProject(read: Set<string>, scripts: Scripts): string[] {
  const texts = scripts.map(([, text]) => text);
  const named = new Set([...namesIn(texts, QUOTED_NAME), ...namesIn(texts, EXPANDED)]);
  const prefixes = namesIn(texts, PREFIX).map((prefix) => prefix.toUpperCase());
  return [...read].filter((name) => named.has(name) || prefixes.some((prefix) => name.startsWith(prefix)));
}

/** The text of each source file that copies the environment. */
function copiersAmong(scripts: Scripts): string[] {
  return scripts.filter(([path, text]) => languageOf(path) && COPIES_ENVIRONMENT.test(text)).map(([, text]) => text);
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
