import { basename, join } from "pathe";
import { isNotebook, isScript } from "../../code/language.ts";
import { parsePlainScript } from "../observe/plain_script.ts";
import type { RunRecord } from "../runs/run_record.ts";

const TESTS = /^(py\.?test|unittest|vitest|jest|mocha|tox|nox|--test|tests?)$/;
const TASK_RUNNERS = /^(make|just|npm|pnpm|yarn|cargo|go|deno)$/;

/** The words of each program that a command starts, looking inside `sh -c`. */
export function programsIn(command: string[]): string[][] {
  const [program = "", flag, line] = command;
  if (!/^((ba|z|da)?sh|cmd)$/.test(basename(program)) || !/^[-/]c$/.test(flag ?? "") || !line) return [command];
  return parsePlainScript(line)?.map(({ words }) => words) ?? [line.trim().split(/\s+/)];
}

export function isAssignment(word: string): boolean {
  return /^\w+=/.test(word);
}

/** The place of the script or the module among a program's words; -1 if there is none. */
export function scriptIndex(words: string[]): number {
  const first = words.findIndex((word) => !isAssignment(word));
  return words.findIndex((word, index) => {
    if (word.startsWith("-") || isAssignment(word)) return false;
    return words[index - 1] === "-m" || isScript(word) || isNotebook(word) ||
      (index === first && word.startsWith("./"));
  });
}

/** What a run is a run of: a script, a module or a task. Tests and everyday tools are not tuned, so they have none. */
export function scriptOf(run: RunRecord): string | undefined {
  return scripts.getOrInsertComputed(run, findScript);
}

const scripts = new WeakMap<RunRecord, string | undefined>();

function findScript(run: RunRecord): string | undefined {
  const words = programsIn(run.command).flat().filter((word) => !isAssignment(word));
  const index = scriptIndex(words);
  if (words.slice(0, index < 0 ? undefined : index + 1).some((word) => TESTS.test(basename(word)))) return undefined;
  if (index >= 0) return words[index - 1] === "-m" ? words[index] : join(run.folder, words[index]!);
  const end = words.findIndex((word) => !/^[a-z][\w:-]*$/i.test(word));
  return TASK_RUNNERS.test(words[0] ?? "") ? words.slice(0, end < 0 ? undefined : end).join(" ") : undefined;
}
