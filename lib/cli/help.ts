import { CockpitError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { factsOf } from "../core/fields.ts";
import type { AnyOperation } from "../core/operation.ts";
import { type Flag, flagsOf, GLOBAL_FLAGS } from "./arguments.ts";

/** The help for one command, for a group such as "task", or with no name for cockpit as a whole. */
export function helpText(commands: readonly AnyOperation[], name: string): string {
  const command = commands.find((command) => command.name === name);
  const members = commands.filter((other) => !other.cli?.hidden && (name === "" || other.name.startsWith(`${name} `)));
  if (!command && members.length === 0) {
    const hint = `${didYouMean(name, commands.map(({ name }) => name))}See \`cockpit help\``;
    throw new CockpitError("usage", `There is no command "${name}"`, hint);
  }
  return [
    name === "" && "cockpit: a shared, checkable memory of a git repository, for coding agents and people.",
    name === "" &&
    "Usage:\n  cockpit COMMAND [OPTIONS]\n  cockpit [PATH] [--mcp | --print-mcp-config]    (alone, it serves the web board)",
    ...command ? commandHelp(command) : [],
    table("Commands", members.map(({ name, summary }) => [name, summary])),
    name === "" && table("Options of every command", flagRows(GLOBAL_FLAGS)),
    name === "" && "Start with `cockpit demo` or `cockpit init`. `cockpit help COMMAND` gives an example of each.",
  ].filter(Boolean).join("\n\n");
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
  return ["cockpit", command.name, ...places, ...required, ...flags.length > required.length ? ["[OPTIONS]"] : []].join(
    " ",
  );
}

function flagUsage(name: string, { type, isList }: Flag): string {
  const value = { boolean: "", number: " N", string: ` ${name.toUpperCase().replaceAll("-", "_")}` }[type] ?? " JSON";
  return `--${name}${value}${isList ? "…" : ""}`;
}

export function flagRows(flags: Record<string, Flag>): [string, string][] {
  return Object.entries(flags).map(([name, flag]) => [
    flagUsage(name, flag),
    [flag.description, flag.choices?.join(", ")].filter(Boolean).join(": "),
  ]);
}

function table(title: string, rows: [string, string][]): string {
  const width = Math.max(0, ...rows.map(([left]) => left.length));
  return rows.length === 0
    ? ""
    : `${title}:\n${rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n")}`;
}
