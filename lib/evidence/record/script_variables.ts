// Only Python reports the variables that it reads. In other languages they are found in the text of the code.

import { languageOf } from "../../code/language.ts";
import { type FinishedRun, scriptsOf } from "./finished_run.ts";

/** As shells, makefiles and config files spell a variable, and as R, Rust, Go, C, Ruby, Julia and Perl ask for one. */
const NAMED =
  /(?:\$(?:ENV\{|\{(?:oc\.env:|env:)?|\()?|(?:[gG]etenv|LookupEnv|env::var(?:_os)?|ENV(?:\.fetch)?)[([]["'])([A-Za-z_]\w*)/g;

/** Adds the exported variables that the command's shell line, its scripts or its config files name. */
export function addScriptVariables(finished: FinishedRun): void {
  const { invocation: { command, env = {} }, observation } = finished;
  const scripts = [...scriptsOf(finished)].filter(([path]) => !languageOf(path)).map(([, text]) => text);
  for (const [, name] of [...command, ...scripts].join("\n").matchAll(NAMED)) {
    // Most such names are the script's own, so one that is not exported is not worth recording.
    if (Object.hasOwn(env, name!) || Deno.env.has(name!)) observation.variables.add(name!);
  }
}
