// The settings on a command line: flags, Hydra's `a.b=c`, plain arguments, and variables in front of the program.

import { isWithin } from "../../base/paths.ts";
import { outputPaths, type RunRecord } from "../runs/run_record.ts";
import { isAssignment, programsIn, scriptIndex } from "./script.ts";

export interface Argument {
  kind: "flag" | "positional" | "variable";
  /** `lr` for `--lr` and for `+lr=`; `arg1` for the first plain argument. */
  name: string;
  value: string;
  /** As it was typed. */
  text: string;
}

const FLAG = /^--?([a-z][^=\s]*)(?:=(.*))?$/is;
const OVERRIDE = /^(?:\+{0,2})([a-z_][\w./@-]*)=(.*)$/is;
const OUTPUT_FLAG = /^o$|out|dir|dest|save|log|result|path|file|folder/i;
const REPEAT =
  /^[^:=(]*(seed|random[_-]?state|(?<![a-z])(fold|shard|(local|node)[_-]rank|trial|repeat|run[_-]?(id|name))(?![a-z]))/i;

/** Whether a setting only tells the repeats of one experiment apart, as a seed does. */
export function marksRepeat(name: string): boolean {
  return REPEAT.test(name);
}

/** The settings among the words that follow a script. */
export function parseArguments(words: string[]): Argument[] {
  const found: Argument[] = [];
  for (const word of words.filter((word) => word !== "--")) {
    const [, name, value] = FLAG.exec(word) ?? OVERRIDE.exec(word) ?? [];
    const last = found.at(-1);
    const isBare = last?.kind === "flag" && !/[= ]/.test(last.text);
    // `--layers 64 32` is one setting.
    const continuesList = last?.kind === "flag" && /^-\S+( -?[\d.]+)+$/.test(last.text) && /^-?[\d.]+$/.test(word);
    if (name !== undefined) found.push({ kind: "flag", name, value: value ?? "true", text: word });
    else if (isBare || continuesList) {
      last.value = isBare ? word : `${last.value} ${word}`;
      last.text += ` ${word}`;
    } else {
      const place = found.filter(({ kind }) => kind === "positional").length + 1;
      found.push({ kind: "positional", name: `arg${place}`, value: word, text: word });
    }
  }
  return found;
}

function argumentsOfProgram(words: string[]): Argument[] {
  const start = Math.max(scriptIndex(words), words.findIndex((word) => !isAssignment(word)));
  const variables = words.slice(0, start < 0 ? undefined : start).filter(isAssignment);
  return [
    ...parseArguments(variables).map((variable): Argument => ({ ...variable, kind: "variable" })),
    ...start < 0 ? [] : parseArguments(words.slice(start + 1)),
  ];
}

/** `--model svm` is a setting even if the results go to `svm/`, so a folder needs a flag that is named for it. */
function namesOutput({ kind, name, value }: Argument, outputs: string[]): boolean {
  const named = value.replace(/^\.\/|\/$/g, "");
  if (outputs.some((path) => path === named || path.endsWith(`/${named}`))) return true;
  const mayNameFolder = OUTPUT_FLAG.test(name) || (kind === "positional" && named.includes("/"));
  return mayNameFolder && named !== "." && outputs.some((path) => isWithin(named, path));
}

/** The settings in a run's command, less those that only say where its outputs go. */
export function argumentsOf(run: RunRecord, command: string[] = run.command): Argument[] {
  const programs = programsIn(command);
  // Beside a script, the other programs of a line are plumbing, such as `cd` and `tee`.
  const hasScript = programs.some((words) => scriptIndex(words) >= 0);
  const isRelevant = (words: string[]): boolean => !hasScript || scriptIndex(words) >= 0 || words.every(isAssignment);
  const outputs = outputPaths(run);
  return programs.filter(isRelevant).flatMap(argumentsOfProgram).filter((found) => !namesOutput(found, outputs));
}
