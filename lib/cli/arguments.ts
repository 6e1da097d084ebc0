// @ts-types="./parseargs.d.ts"
import { parseArgs } from "@pkgjs/parseargs";
import { CockpitError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { factsOf, type FieldFacts, fromWord } from "../core/fields.ts";
import { shapeOf } from "../core/input.ts";
import { readNamedFile } from "../core/named_file.ts";
import type { AnyOperation } from "../core/operation.ts";

export interface Flag extends FieldFacts {
  /** The input field that it sets. */
  field: string;
}

const globalFlag = (field: string, type: string, description: string): Flag => ({
  field,
  type,
  description,
  isList: false,
  required: false,
});

/** The flags of every command. */
export const GLOBAL_FLAGS: Record<string, Flag> = {
  repo: globalFlag("repo", "string", "The workspace; else COCKPIT_REPO, else the nearest .context/ or git root"),
  dir: globalFlag("repo", "string", "The same as --repo"),
  as: globalFlag("as", "string", "Who is acting; else COCKPIT_AGENT, else the login"),
  json: globalFlag("json", "boolean", "Print one JSON object and nothing else"),
  help: globalFlag("help", "boolean", "Show help"),
  version: globalFlag("version", "boolean", "Show the version"),
};

export interface GlobalOptions {
  repo?: string;
  as?: string;
  json?: boolean;
  help?: boolean;
  version?: boolean;
}

/** The field that each of a command's own flags sets, by the flag's name without the dashes. */
export function fieldsByFlag(operation: AnyOperation): Map<string, string> {
  const { positional = [], flags = {} } = operation.cli ?? {};
  const fields = new Map<string, string>();
  for (const field of Object.keys(shapeOf(operation))) {
    const names = Object.keys(flags).filter((name) => flags[name] === field);
    if (names.length === 0 && !positional.includes(field)) names.push(field.replaceAll("_", "-"));
    for (const name of names) fields.set(name, field);
  }
  return fields;
}

/** A command's own flags, by name. Describing one builds its schema, so `args` narrows them to those that it may use. */
export function flagsOf(operation: AnyOperation, args?: readonly string[]): Record<string, Flag> {
  const shape = shapeOf(operation);
  const flags: Record<string, Flag> = {};
  for (const [name, field] of fieldsByFlag(operation)) {
    if (!args || args.some((arg) => arg.includes(`-${name}`))) flags[name] = { ...factsOf(shape[field]!), field };
  }
  return flags;
}

/** Marks a word such as "- an item" or "-5", which is text although it starts with a dash. No argument can hold a NUL. */
const TEXT_MARK = "\0";

const STARTS_WITH_DASH_BUT_NO_OPTION = /^-(?!-?$|-?[a-z][\w-]*(=|$))/i;

type Token = NonNullable<ReturnType<typeof parseArgs>["tokens"]>[number];

export function tokenize(args: readonly string[], flags: Record<string, Flag>): Token[] {
  const options = Object.entries(flags).map(([name, flag]) => {
    return [name, { type: flag.type === "boolean" ? "boolean" : "string" }];
  });
  const { tokens } = parseArgs({
    args: args.map((arg) => STARTS_WITH_DASH_BUT_NO_OPTION.test(arg) ? TEXT_MARK + arg : arg),
    options: { ...Object.fromEntries(options), help: { type: "boolean", short: "h" } },
    strict: false,
    tokens: true,
  });
  return tokens.map((token) =>
    "value" in token && token.value ? { ...token, value: token.value.replace(TEXT_MARK, "") } : token
  );
}

/** Whether the command's remaining words are another program's command line. */
export function wrapsProgram({ cli }: AnyOperation): boolean {
  return cli?.stderr === true;
}

/**
 * As with `env` or `timeout`, the options after a program's name are its own, `--` or not. A quoted shell line is
 * complete, so ours may follow it.
 */
function endOptionsAtProgram(args: readonly string[], flags: Record<string, Flag>): readonly string[] {
  const first = tokenize(args, flags).find(({ kind }) => kind !== "option");
  return first?.kind === "positional" && !/\s/.test(first.value!) ? args.toSpliced(first.index, 0, "--") : args;
}

/** Reads the words after a command's name. `readStdin` supplies the text for a lone `-`. */
export function parseArguments(
  operation: AnyOperation,
  args: readonly string[],
  readStdin: () => string,
): { input: Record<string, unknown>; options: GlobalOptions; problem: CockpitError | undefined } {
  const own = flagsOf(operation, args);
  const flags = { ...GLOBAL_FLAGS, ...own };
  const input: Record<string, unknown> = {};
  const options: Record<string, unknown> = {};
  const problems: CockpitError[] = [];
  function complain(message: string, hint = ""): void {
    problems.push(new CockpitError("usage", message, `${hint}Example: ${operation.cli?.example}`));
  }
  const places = [...operation.cli?.positional ?? []];
  let verbatim = false;
  for (const token of tokenize(wrapsProgram(operation) ? endOptionsAtProgram(args, flags) : args, flags)) {
    if (token.kind === "option-terminator") verbatim = true;
    else if (token.kind === "positional") {
      const field = places[0];
      if (field === undefined) {
        complain(`Unexpected argument "${token.value}"`, "Put quotes around text that has spaces. ");
        continue;
      }
      const flag = { ...factsOf(operation.input[field]), field };
      if (!flag.isList) places.shift();
      assign(input, flag, token.value === "-" && !verbatim && !flag.isList ? readStdin() : token.value!);
    } else {
      const flag = Object.hasOwn(flags, token.name) ? flags[token.name] : undefined;
      const value = token.value ?? (flag?.type === "boolean" ? "true" : undefined);
      if (!flag) {
        const names = [...Object.keys(GLOBAL_FLAGS), ...fieldsByFlag(operation).keys()];
        const suggestion = didYouMean(token.rawName, names.map((name) => `--${name}`));
        const asText = places.length > 0 ? "Text that starts with a dash goes last, after `--`. " : "";
        complain(`Unknown option "${token.rawName}"`, suggestion + asText);
      } else if (value === undefined || (!token.inlineValue && value.startsWith("--") && value.slice(2) in flags)) {
        complain(`--${token.name} needs a value`);
      } else if (value !== "-" && operation.cli?.files?.includes(flag.field)) assign(input, flag, readNamedFile(value));
      else assign(token.name in own ? input : options, flag, value === "-" ? readStdin() : value);
    }
  }
  return { input, options: options as GlobalOptions, problem: problems[0] };
}

function assign(target: Record<string, unknown>, { field, type, isList }: Flag, word: string): void {
  const value = fromWord(type, word);
  target[field] = isList ? [...target[field] as unknown[] ?? [], value] : value;
}
