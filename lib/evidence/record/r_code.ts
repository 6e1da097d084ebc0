// R has no hook that tells running a file from reading its text, so the command and the code are asked instead.

import { NAMED_INPUTS_MAX } from "../../base/limits.ts";
import { formatOf } from "../../code/parts/parts.ts";
import { cachedParts } from "../../code/source_cache.ts";
import { parsePlainScript } from "../observe/plain_script.ts";
import { programName, shellLineOf } from "../observe/programs.ts";
import type { FinishedRun } from "./finished_run.ts";

/** Packages that give a meaning to comments or layout. */
const READS_COMMENTS = /^(knitr|rmarkdown|quarto|roxygen2|plumber|lintr|styler|covr|box|docstring)(\/|$)/;
const FILTERS = /^(cd|tee|cat|tail|head|grep)$/;

/** The R files that a run of R executed, or may have, and surely did not read as text. */
export async function codeOfR({ invocation, observation, before, present }: FinishedRun): Promise<string[]> {
  if (!runsOnlyR(invocation.command)) return [];
  const packages = [...observation.packages.values()].filter(({ ecosystem }) => ecosystem === "r");
  if (packages.some(({ paths }) => paths.keys().some((path) => READS_COMMENTS.test(path)))) return [];
  const paths = [...before.stats.keys()].filter((path) =>
    formatOf(path) === "r" && (observation.mayWriteUnseen || observation.touches.get(path)?.read)
  );
  if (paths.length > NAMED_INPUTS_MAX) return [];
  const hashes = await present.hashAll(paths);
  const code: string[] = [];
  for (const path of paths) {
    const parts = await cachedParts(present.root, path, hashes.get(path) ?? "");
    if (parts?.mayReadSource) return [];
    if (parts) code.push(path);
  }
  return code;
}

function runsOnlyR(command: string[]): boolean {
  const line = shellLineOf(command);
  const steps = line === undefined ? [command] : parsePlainScript(line)?.map(({ words }) => words) ?? [];
  const sourcesIn = (words: string[]): number => words.filter((word) => formatOf(word) === "r").length;
  // A second R file is an argument of the script, and code after `-e` is in no file that could be asked.
  const isR = ([program = "", ...args]: string[]): boolean =>
    /^R(script)?$/i.test(programName(program)) && sourcesIn(args) === 1 && !args.includes("-e");
  const isFilter = ([program = "", ...args]: string[]): boolean => FILTERS.test(program) && sourcesIn(args) === 0;
  return steps.some(isR) && steps.every((words) => isR(words) || isFilter(words));
}
