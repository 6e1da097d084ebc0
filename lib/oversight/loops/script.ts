import { basename, join } from "pathe";
import { isNotebook, isScript } from "../../code/language.ts";
import { parsePlainScript } from "../../evidence/observe/plain_script.ts";
import type { RunRecord } from "../../evidence/runs/run_record.ts";

const TESTS = /^(py\.?test|unittest|vitest|jest|mocha|tox|nox|--test|tests?)$/;
const TASK_RUNNERS = /^(make|just|npm|pnpm|yarn|cargo|go|deno)$/;

/** The words of a command, looking inside `sh -c`. */
export function wordsOf({ command }: RunRecord): string[] {
  const [program = "", flag, line] = command;
  if (!/^((ba|z|da)?sh|cmd)$/.test(basename(program)) || !/^[-/]c$/.test(flag ?? "") || !line) return command;
  return parsePlainScript(line)?.flatMap(({ words }) => words) ?? line.trim().split(/\s+/);
}

/** What a run is a run of: a script, a module or a task. Tests and everyday tools are not tuned, so they have none. */
export function scriptOf(run: RunRecord): string | undefined {
  const words = wordsOf(run).filter((word) => !/^\w+=/.test(word));
  for (const [index, word] of words.entries()) {
    if (TESTS.test(basename(word))) return undefined;
    if (words[index - 1] === "-m") return word;
    if (!word.startsWith("-") && (isScript(word) || isNotebook(word) || (index === 0 && word.startsWith("./")))) {
      return join(run.folder, word);
    }
  }
  const end = words.findIndex((word) => !/^[a-z][\w:-]*$/i.test(word));
  return TASK_RUNNERS.test(words[0] ?? "") ? words.slice(0, end < 0 ? undefined : end).join(" ") : undefined;
}
