// Works out the paths that a shell script computes, for a run in which nothing saw the script's reads. It goes through the
// lines in order, as if every branch were taken once, and knows the commands that scripts find their way with.

import { dirname, resolve } from "pathe";
import { isAbsolute } from "../../platform/paths.ts";

/** Stands for text that the script spells out elsewhere, as a loop's list does, or that leads to no outside data. */
const ANY = "*";
/** Stands for what an unknown command prints, which may be any path. */
const UNKNOWN = "\0";

/** Longer lines are data, and longer values are no paths. */
const TEXT_CHARS_MAX = 2000;

const KEYWORD = /^(if|then|elif|else|while|until|do|!|\{|export|local|readonly|declare|builtin|command)$/;
const ASSIGNMENT = /^(\w+)=(.*)$/s;
/** They print names below a folder that they were given, new scratch space, or where software is installed. */
const PRINTS_NO_NEW_PLACE = /^(ls|find|git|basename|mktemp|date|seq|which|type|-v)$/;
const OPENS_ARGUMENTS = /^(cat|cd|pushd|cp|cmp|diff|head|tail|wc|sort|source|\.)$/;
const IN_INSTALLATION = /\/(s?bin|lib|lib64|libexec|include|etc|share)(\/|$)/;
/** After the `$`: a bare name, or in braces a name and an operator, which the rest up to the closing brace follows. */
const VARIABLE = /(?<bare>[A-Za-z_]\w*|[\d@*#?$!])|\{(?<name>\w*)(?:\[0\])?(?<operator>:?[-=]|)/y;

/** `top` is the top of the repository, and `folder` the working folder. Arguments are among the variables. */
export type Scope = { top: string; folder: string; variables: Record<string, string> };

export type ShellPaths = {
  /** Absolute, with `*` for a part that varies. Most lead nowhere, since any word may be a file's name. */
  paths: string[];
  /** It uses what some other command prints as a path. */
  hasUnknown: boolean;
};

export function shellPaths(script: string, start: Scope): ShellPaths {
  const found: ShellPaths = { paths: [], hasUnknown: false };
  const scope = { ...start, variables: Object.assign(Object.create(null), start.variables) };
  for (const line of script.replace(/\\\r?\n/g, " ").split(/\r?\n/)) {
    if (line.length <= TEXT_CHARS_MAX) new Line(line, found).commands(scope);
  }
  return found;
}

function copyOf(scope: Scope): Scope {
  // The copy inherits the variables, so a subshell costs the same however many there are.
  return { ...scope, variables: Object.create(scope.variables) };
}

function isKnownFromStart(word: string): boolean {
  return !word.startsWith(ANY) && !word.startsWith(UNKNOWN);
}

/** Where a word leads from a folder. The result starts with a placeholder if that cannot be told. */
function pathFrom(folder: string, word: string): string {
  if (!isKnownFromStart(word)) return word;
  return isAbsolute(word) || isKnownFromStart(folder) ? resolve(folder, word) : ANY;
}

class Line {
  #at = 0;

  constructor(private readonly text: string, private readonly found: ShellPaths) {}

  /** Follows the commands up to `closer` or the line's end, and gives what the last one prints. */
  commands(scope: Scope, closer?: string): string {
    let words: string[] = [];
    let printed = "";
    const endCommand = (): void => {
      if (words.length > 0) printed = this.#follow(words, scope);
      words = [];
    };
    while (this.#at < this.text.length && this.text[this.#at] !== "#") {
      const next = this.text[this.#at]!;
      if (next !== closer && !/[\s;&|()<>]/.test(next)) {
        words.push(this.#word(scope, closer === "`" ? /[\s;&|()<>`]/ : /[\s;&|()<>]/));
        continue;
      }
      this.#at++;
      if (next === closer) break;
      if (next === "(") this.commands(copyOf(scope), ")");
      else if (next === "<" && this.text[this.#at - 2] !== "<" && this.text[this.#at] !== "<") words.push("<");
      else if (/[;&|)]/.test(next)) endCommand();
    }
    endCommand();
    return printed;
  }

  /** The next word, without its quotes and with its expansions filled in. */
  #word(scope: Scope, end: RegExp): string {
    let word = "";
    let quote: string | undefined;
    while (this.#at < this.text.length && (quote || !end.test(this.text[this.#at]!))) {
      const next = this.text[this.#at++]!;
      if (next === quote) quote = undefined;
      else if (quote === "'") word += next;
      else if (!quote && /["']/.test(next)) quote = next;
      else if (next === "\\") word += this.text[this.#at++] ?? "";
      else if (next === "`") word += this.commands(copyOf(scope), "`");
      else if (next === "$") word += this.#expansion(scope);
      else word += next === "~" && word === "" && !quote ? scope.variables.HOME ?? ANY : next;
    }
    return word.length > TEXT_CHARS_MAX ? ANY : word;
  }

  /** The value of what follows a `$`. */
  #expansion(scope: Scope): string {
    if (this.text[this.#at] === "(") {
      const isArithmetic = this.text[++this.#at] === "(";
      const printed = this.commands(copyOf(scope), ")");
      return isArithmetic ? ANY : printed;
    }
    VARIABLE.lastIndex = this.#at;
    const { bare, name = bare, operator } = VARIABLE.exec(this.text)?.groups ?? {};
    if (name === undefined) return "$";
    this.#at = VARIABLE.lastIndex;
    const value = name === "PWD" ? scope.folder : scope.variables[name];
    if (bare) return value ?? ANY;
    const rest = this.#word(scope, /\}/);
    this.#at++;
    if (operator) return value || rest;
    if (rest === "%/*" && value) return isKnownFromStart(value) ? dirname(value) : value;
    return rest === "" ? value ?? ANY : ANY;
  }

  /** Notes a command's paths, applies it to the scope, and gives what it prints. */
  #follow(words: string[], scope: Scope): string {
    const start = words.findIndex((word) => !KEYWORD.test(word) && !ASSIGNMENT.test(word));
    const [program = "", ...args] = start < 0 ? [] : words.slice(start);
    const operand = args.find((word) => !word.startsWith("-")) ?? "";
    for (const [at, word] of words.entries()) {
      const [, name, value = word] = ASSIGNMENT.exec(word) ?? [];
      if (name && start < 0) scope.variables[name] = value;
      const isOpened = words[at - 1] === "<" || (at > start && OPENS_ARGUMENTS.test(program));
      if (!/^(echo|printf)$/.test(program)) this.#note(value.replace(/^--?[\w-]+=/, ""), isOpened, scope);
    }
    if (/^(cd|pushd)$/.test(program)) scope.folder = pathFrom(scope.folder, operand || ANY);
    if (program === "pwd") return scope.folder;
    if (program === "echo") return operand;
    if (program === "dirname") return isKnownFromStart(operand) ? dirname(operand) : operand;
    if (/^(realpath|g?readlink)$/.test(program)) return pathFrom(scope.folder, operand);
    if (program === "git" && args.includes("--show-toplevel")) return scope.top;
    return PRINTS_NO_NEW_PLACE.test(program) ? ANY : UNKNOWN;
  }

  #note(word: string, isOpened: boolean, { folder }: Scope): void {
    if (word.startsWith(UNKNOWN)) {
      this.found.hasUnknown ||= (isOpened || word[1] === "/") && !IN_INSTALLATION.test(word);
    }
    const path = pathFrom(folder, word);
    if (isKnownFromStart(path)) this.found.paths.push(path.replaceAll(UNKNOWN, ANY));
  }
}
