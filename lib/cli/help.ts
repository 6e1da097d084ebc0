import { CockpitError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { factsOf } from "../core/fields.ts";
import type { AnyOperation } from "../core/operation.ts";
import { type Flag, flagsOf, GLOBAL_FLAGS, wrapsProgram } from "./arguments.ts";

/** What `cockpit help` shows: enough for a first day, in the order of use. */
const MAIN_COMMANDS = Object.entries({
  "Start": ["demo", "init", "status", "serve"],
  "Get work done": ["task add", "task list", "task take", "verify", "task done"],
  "Keep results true": ["run", "claim", "check"],
});

/** The headings of the list of all commands, with the first words of the commands under each. */
const TOPICS = Object.entries({
  "Start": "demo init status serve mcp",
  "Board": "task board milestone blocker adr handover prompt share sync",
  "Runs and claims": "verify checks run launch cancel runs allow claim claims why rerun vouch retract archive",
  "Results": "compare metric quotes",
  "Changes": "report unreported diff check impact review findings",
  "Decisions and plans": "decide decisions answer wait hypothesis premise plan stage",
  "Threads": "threads read say ack handoff set-status reindex",
  "Look up": "search show log agents overlap tour whoami",
  "Upkeep": "doctor resolve recover import completions help",
});

/** What stands for a flag's value, where the flag's own name would say nothing. */
const PLACEHOLDERS: Record<string, string> = {
  as: "NAME",
  to: "NAME",
  repo: "DIR",
  after: "ID",
  before: "ID",
  parent: "ID",
  supersedes: "ID",
  "rests-on": "ID",
  at: "EVENT",
  base: "REF",
  since: "TIME",
  until: "TIME",
  dep: "GLOB",
  env: "NAME=VALUE",
  match: "PATTERN",
  where: "CONDITION",
  "group-by": "SETTING",
  hook: "CLIENT",
  clear: "FIELD",
  was: "TEXT",
  why: "TEXT",
};

/** The help for one command, or for a group such as "task". */
export function helpText(commands: readonly AnyOperation[], name: string): string {
  const command = commands.find((command) => command.name === name);
  const members = commands.filter((other) => !other.cli?.hidden && other.name.startsWith(`${name} `));
  if (!command && members.length === 0) {
    const hint = `${didYouMean(name, commands.map(({ name }) => name))}See \`cockpit help --all\``;
    throw new CockpitError("usage", `There is no command "${name}"`, hint);
  }
  const parts = [...command ? commandHelp(command) : [], commandTable("Commands", members)];
  return parts.filter(Boolean).join("\n\n");
}

/** The help for cockpit as a whole, with the commands that a newcomer needs. */
export function shortHelp(commands: readonly AnyOperation[]): string {
  const named = (name: string): AnyOperation[] => commands.filter((command) => command.name === name);
  return generalHelp(
    MAIN_COMMANDS.map(([title, names]) => commandTable(title, names.flatMap(named))),
    "`cockpit help --all` lists every command, also those for decisions, threads, sharing and search.",
  );
}

/** As `shortHelp`, with every command. */
export function fullHelp(commands: readonly AnyOperation[]): string {
  const startingWith = (word: string): AnyOperation[] =>
    commands.filter(({ name, cli }) => !cli?.hidden && name.split(" ")[0] === word);
  return generalHelp(
    TOPICS.map(([title, words]) => commandTable(title, words.split(" ").flatMap(startingWith))),
    "Start with `cockpit demo` or `cockpit init`.",
  );
}

function generalHelp(commandTables: string[], advice: string): string {
  return [
    "cockpit: a shared, checkable memory of a git repository, for coding agents and people.",
    "Usage:\n  cockpit COMMAND [OPTIONS]\n  cockpit [PATH] [--mcp | --print-mcp-config]    (alone, it serves the web board)",
    ...commandTables,
    table("Options of every command", flagRows(GLOBAL_FLAGS)),
    `${advice}\n\`cockpit help COMMAND\` explains one, with an example.`,
  ].join("\n\n");
}

function commandTable(title: string, commands: readonly AnyOperation[]): string {
  return table(title, commands.map(({ name, summary }) => [name, summary]));
}

function commandHelp(command: AnyOperation): string[] {
  const places = command.cli?.positional ?? [];
  return [
    `${command.summary}.`,
    `Usage:\n  ${usageLine(command)}`,
    table("Arguments", places.map((place) => [place.toUpperCase(), factsOf(command.input[place]).description])),
    table("Options", flagRows(flagsOf(command))),
    `Example:\n  ${command.cli?.example}`,
  ];
}

export function usageLine(command: AnyOperation): string {
  const places = (command.cli?.positional ?? []).map((place) => {
    const { required, isList } = factsOf(command.input[place]);
    const word = place.toUpperCase() + (isList ? "…" : "");
    return required ? word : `[${word}]`;
  });
  const flags = Object.entries(flagsOf(command));
  const required = flags.filter(([, flag]) => flag.required).map(([name, flag]) => flagUsage(name, flag));
  const options = [...required, ...flags.length > required.length ? ["[OPTIONS]"] : []];
  const words = wrapsProgram(command) ? [...options, "--", ...places] : [...places, ...options];
  return ["cockpit", command.name, ...words].join(" ");
}

function flagUsage(name: string, { type, isList }: Flag): string {
  const placeholder = PLACEHOLDERS[name] ?? name.toUpperCase().replaceAll("-", "_");
  const value = { boolean: "", number: " N", string: ` ${placeholder}` }[type] ?? " JSON";
  return `--${name}${value}${isList ? "…" : ""}`;
}

export function flagRows(flags: Record<string, Flag>): [string, string][] {
  return Object.entries(flags).map(([name, flag]) => [
    flagUsage(name, flag),
    [flag.description, flag.choices?.join(", ")].filter(Boolean).join(": "),
  ]);
}

function table(title: string, rows: [string, string][]): string {
  if (rows.length === 0) return "";
  const width = Math.max(...rows.map(([left]) => left.length));
  const lines = rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`);
  return [`${title}:`, ...lines].join("\n");
}
