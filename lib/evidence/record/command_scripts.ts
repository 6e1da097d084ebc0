// The text that a command runs. Where nothing saw the command's reads, this is all that tells what it may have used.

import { dirname, join } from "pathe";
import { CONFIG_BYTES_MAX, NAMED_INPUTS_MAX, SOURCE_BYTES_MAX } from "../../base/limits.ts";
import { isSource } from "../../code/language.ts";
import { textOrNothing } from "../../store/files.ts";
import type { FinishedRun } from "./finished_run.ts";

const CONFIG =
  /\.(json[c5]?|ya?ml|toml|ini|cfg|conf|gin|env|Renviron|Rprofile)$|(^|\/)(go\.(mod|work)|CMakeLists\.txt|justfile)$/i;

/** The files that a program reads without being told to. */
const READ_BY = new Map([
  ["make", ["Makefile", "makefile", "GNUmakefile"]],
  ["just", ["justfile", "Justfile"]],
  ["cmake", ["CMakeLists.txt"]],
  ["cargo", ["Cargo.toml", ".cargo/config.toml", "build.rs"]],
  ["go", ["go.mod", "go.work"]],
  ["R", [".Renviron", ".Rprofile"]],
  ["Rscript", [".Renviron", ".Rprofile"]],
]);

/** The scripts and config files that the command names or was seen to read, each with its text. */
export function scriptsOf(finished: FinishedRun): Map<string, string> {
  return finished.present.once("scripts of the command", () => findScripts(finished));
}

/** The command's words and the text of its scripts: a file that is named there may be read. */
export function textOfCommand(finished: FinishedRun): string {
  return [...finished.invocation.command, ...scriptsOf(finished).values()].join("\n");
}

function findScripts({ invocation, observation, before, present }: FinishedRun): Map<string, string> {
  const scripts = new Map<string, string>();
  const add = (path: string): void => {
    const { isFile, isExecutable, bytes = 0 } = before.stats.get(path) ?? {};
    if (!isFile || scripts.has(path)) return;
    const isScript = isSource(path) ? bytes <= SOURCE_BYTES_MAX : CONFIG.test(path) && bytes <= CONFIG_BYTES_MAX;
    const mayBeScript = isExecutable && bytes <= CONFIG_BYTES_MAX;
    const text = isScript || mayBeScript ? textOrNothing(`${present.root}/${path}`) ?? "" : "";
    if (isScript || text.startsWith("#!")) scripts.set(path, text);
  };
  const addNamed = (text: string, folder: string): void => {
    for (const word of new Set(text.split(/[\s=,;()"'`]+/))) {
      for (const name of READ_BY.get(word) ?? (/[./]/.test(word) ? [word] : [])) add(join(folder, name));
    }
  };
  addNamed(invocation.command.join(" "), invocation.folder);
  if (observation.blindSpots.size > 0) {
    // An unobserved script may run those that it names. The loop also visits the scripts that it adds.
    for (const [path, text] of scripts) {
      if (scripts.size > NAMED_INPUTS_MAX) break;
      for (const folder of new Set([invocation.folder, dirname(path)])) addNamed(text, folder);
    }
  }
  for (const [path, { inside, read }] of observation.touches) if (inside && read) add(path);
  return scripts;
}
