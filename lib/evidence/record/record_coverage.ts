// A coverage tool reads all the source that it measures, and any edit can change its figures. Whether tests pass
// still depends only on the functions that ran.

import { extensionOf, parentOf } from "../../base/paths.ts";
import { textOrNothing } from "../../store/files.ts";
import type { TreePlan } from "../inputs/trees.ts";
import { parsePlainScript } from "../observe/plain_script.ts";
import { programName, shellLineOf } from "../observe/programs.ts";
import type { FinishedRun } from "./finished_run.ts";
import { outermost } from "./outermost.ts";

const TOOL = /^(py\.?test|coverage|vitest|jest)$/;

/** The source that was measured. */
export function coverageTrees(finished: FinishedRun): TreePlan[] {
  const { observation: { coverage, places }, before } = finished;
  const paths = [...coverage.measured].map((path) => places.resolve(path))
    .filter((place) => place.inside && places.matters(place)).map(({ path }) => path);
  const files = paths.filter((path) => before.stats.has(path));
  const folders = [...new Set([...files.map(parentOf), ...paths.filter((path) => before.folders.has(path))])];
  const extensions = [...new Set([".py", ...files.map(extensionOf)])].sort();
  const use = coverage.isGate || mayActOnReport(finished) ? "decides" : "reports";
  return outermost(folders).sort().map((folder) => ({ folder, select: { extensions }, coverage: use }));
}

/** Unless the command ends with the test runner or the coverage tool, something may go on to read the figures. */
function mayActOnReport({ invocation: { command, folder }, present }: FinishedRun): boolean {
  const line = shellLineOf(command);
  const given = line === undefined ? [command] : stepsOf(line);
  const inPackageScript = given.length === 1 ? packageScriptSteps(given[0]!, `${present.root}/${folder}`) : undefined;
  const steps = inPackageScript ?? given;
  const isTool = (words: string[]): boolean => words.some((word) => TOOL.test(programName(word)));
  const first = steps.findIndex(isTool);
  return first < 0 || !steps.slice(first).every(isTool);
}

/** A line that is not plain is one unknown step. */
function stepsOf(line: string): string[][] {
  return parsePlainScript(line)?.map(({ words }) => words) ?? [[]];
}

/** What a command such as `npm test` runs. */
function packageScriptSteps(words: string[], folder: string): string[][] | undefined {
  const name = /^(?:npm|pnpm|yarn) (?:run )?(\S+)(?: -- .*)?$/.exec(words.join(" "))?.[1];
  if (!name) return undefined;
  try {
    const { scripts } = JSON.parse(textOrNothing(`${folder}/package.json`) ?? "{}");
    if (!scripts?.[name]) return undefined;
    return [scripts[name], scripts[`post${name}`] ?? ""].flatMap(stepsOf);
  } catch {
    // The run itself left package.json broken.
    return undefined;
  }
}
