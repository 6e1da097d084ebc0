// Programs call git to label their results with a version, a commit id or a "dirty" flag. Git may then look at every
// file, but the result rests on none of them. A check may pass or fail by the same answers, so their topics are noted.

import { resolve } from "pathe";
import { isSource } from "../../code/language.ts";
import { isAbsolute } from "../../platform/paths.ts";
import type { GitTopic } from "../runs/run_record.ts";
import { programName, shellLineOf } from "./programs.ts";

/** These read only git's own records, or compare the files merely to add "-dirty". */
const ASKS_FOR_LABEL = new Set([
  ...["version", "rev-parse", "rev-list", "describe", "name-rev", "symbolic-ref", "show-ref", "for-each-ref", "log"],
  ...["merge-base", "branch", "tag", "config", "remote", "var"],
]);
const DIFFS = new Set(["diff", "diff-index", "diff-files"]);
/** Options with which a diff tells only whether, or how much, something changed. GitPython asks with the last. */
const SUMMARY = /^--(quiet|stat|shortstat|raw)$/;
const OPTION_WITH_VALUE = /^(-[Cc]|--git-dir|--work-tree)$/;
/** An option, a count, or what is plainly a path. */
const NO_REVISION = /^-|^\d+$|^\.$|^[^:]*\/$|^[^:]*[^.:]\.[a-z]+$/;
const FROM_HEAD = /^HEAD([~^]\d*)*(:.*)?$/;
const MANY_REFS = /^--(all|branches|tags|remotes)\b/;

function verbOf(args: string[]): string {
  return args.find((word, at) => !word.startsWith("-") && !OPTION_WITH_VALUE.test(args[at - 1] ?? "")) ?? "version";
}

/** Whether git is asked if any file differs from the commit. */
function asksIfDirty([program = "", ...args]: string[]): boolean {
  if (programName(program) !== "git") return false;
  const verb = verbOf(args);
  // A program that asks for NUL-separated names is going to use them.
  const isSummary = args.some((word) => SUMMARY.test(word)) && !args.includes("-z");
  if (DIFFS.has(verb)) return isSummary;
  return verb === "status" || (verb === "update-index" && args.includes("--refresh"));
}

/** `byScript` is for a call that no Python or JavaScript program made. A shell script's diff is usually its check. */
export function readsOnlyGitState(words: string[], { byScript = false } = {}): boolean {
  const [program = "", ...args] = words;
  if (programName(program) !== "git") return false;
  const verb = verbOf(args);
  if (DIFFS.has(verb) && byScript) return false;
  if (verb === "show") return args.some((word) => /^(-s|--no-patch)$/.test(word)) && !args.some(namesFileInCommit);
  // MLflow asks whether the script's folder is ignored, to see if the commit id means anything.
  if (verb === "check-ignore") return args.length === 3 && isAbsolute(args[2]!) && !isSource(args[2]!);
  // GitPython looks up the type and size of the commit this way.
  if (verb === "cat-file") return args.includes("--batch-check");
  return ASKS_FOR_LABEL.has(verb) || asksIfDirty(words);
}

/** Whether the command itself asks if files differ, as `git diff --quiet` does. Its result then depends on every file. */
export function checksForChanges(command: string[]): boolean {
  const line = shellLineOf(command);
  if (line === undefined) return asksIfDirty(command);
  return gitCallsIn(line).some(asksIfDirty);
}

/** The words of each git command in a shell script. Quotes and variables stay as they are written. */
export function gitCallsIn(script: string): string[][] {
  const calls = script.replace(/^\s*#.*/gm, "").match(/\bgit[ \t][^;&|()<>`\n]*/g) ?? [];
  return calls.map((call) => call.replace(/\s\d$/, "").trim().split(/\s+/));
}

/** The folder whose repository a git command works on. */
export function folderOfGitCall(words: string[], cwd: string): string {
  const options = words.slice(0, words.indexOf(verbOf(words.slice(1))));
  return resolve(cwd, ...options.filter((_, at) => options[at - 1] === "-C"));
}

/** The parts of git's state on which the answer to a command depends. None for a program other than git. */
export function topicsOf([program = "", ...args]: string[]): GitTopic[] {
  if (programName(program) !== "git") return [];
  const verb = verbOf(args);
  const rest = args.slice(args.indexOf(verb) + 1);
  const beforePaths = rest.includes("--") ? rest.slice(0, rest.indexOf("--")) : rest;
  const revisions = beforePaths.filter((word) => !NO_REVISION.test(word) || MANY_REFS.test(word));
  const named: GitTopic[] = revisions.every((word) => FROM_HEAD.test(word)) ? ["head"] : ["head", "refs"];
  if (/^(version|init|clone|check-ignore|check-attr|hash-object)$/.test(verb)) return [];
  if (/^(config|remote|var)$/.test(verb)) return ["config"];
  if (/^(ls-files|grep)$/.test(verb)) return ["tracked"];
  if (/^(status|update-index|diff-files)$/.test(verb)) return ["changes"];
  if (DIFFS.has(verb)) return revisions.every((word) => word === "HEAD") ? ["changes"] : ["changes", ...named];
  // Without a revision it tells where the repository is.
  if (verb === "rev-parse" && revisions.length === 0) return [];
  if (verb === "describe" && rest.some((word) => word.startsWith("--dirty"))) return [...named, "tags", "changes"];
  if (verb === "describe" || verb === "tag") return [...named, "tags"];
  if (/^(branch|show-ref|for-each-ref|name-rev)$/.test(verb) && !rest.includes("--show-current")) {
    return ["head", "refs"];
  }
  return ASKS_FOR_LABEL.has(verb) || /^(show|cat-file|ls-tree)$/.test(verb) ? named : [...named, "changes"];
}

function namesFileInCommit(word: string): boolean {
  return !word.startsWith("-") && word.includes(":");
}

/** What a run asked git, less what a test runner's plugin asked only to label its own report. */
export class GitQuestions {
  /** By the words of each call. They are counted, because a test may ask the same as the plugin did. */
  readonly #counts = new Map<string, number>();

  add(words: string[]): void {
    this.#count(words, 1);
  }

  /** Takes back one call, before or after it is added. */
  excuse(words: string[]): void {
    this.#count(words, -1);
  }

  topics(): GitTopic[] {
    return [...this.#counts].flatMap(([call, count]) => count > 0 ? topicsOf(call.split("\0")) : []);
  }

  #count(words: string[], change: number): void {
    const call = words.join("\0");
    this.#counts.set(call, (this.#counts.get(call) ?? 0) + change);
  }
}
