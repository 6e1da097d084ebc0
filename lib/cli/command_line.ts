import { CockpitError } from "../base/errors.ts";
import { expandFlag } from "../compat/context_cockpit/command_line.ts";
import type { AnyOperation } from "../core/operation.ts";
import { fieldsByFlag, flagsOf, GLOBAL_FLAGS, tokenize } from "./arguments.ts";
import { commandsStartingWith } from "./load_commands.ts";
import { bareCommand } from "./servers.ts";

/** Splits a command line into its command and the remaining words. With no command's name, it is the bare command. */
export async function findCommand(args: readonly string[]): Promise<{ command: AnyOperation; args: string[] }> {
  const bareFlags = { ...GLOBAL_FLAGS, ...flagsOf(bareCommand, args) };
  const [first, second] = tokenize(args, bareFlags).flatMap((token) => token.kind === "positional" ? [token] : []);
  const commands = first ? await commandsStartingWith(first.value!, second?.value) : [];
  for (const words of [[first, second], [first]]) {
    const typedName = words.map((word) => word?.value).join(" ");
    const command = commands.find(({ name }) => name === typedName);
    if (command) return { command, args: args.filter((_, index) => !words.some((word) => word?.index === index)) };
  }
  const group = commands.filter(({ name }) => name.startsWith(`${first?.value} `)).map(({ name }) => name);
  if (group.length === 0) {
    const names = [...Object.keys(GLOBAL_FLAGS), ...fieldsByFlag(bareCommand).keys()];
    return { command: bareCommand, args: args.map((arg) => expandFlag(arg, names)) };
  }
  if (args.includes("--help") || args.includes("-h")) return findCommand(["help", first!.value!]);
  const { suggestVerb } = await import("./suggest_command.ts");
  const typed = `${first!.value} ${second?.value ?? ""}`.trim();
  const hint = `${second ? suggestVerb(first!.value!, second.value!) : ""}Choose from: ${group.join(", ")}`;
  throw new CockpitError("usage", `"${typed}" is not a whole command`, hint);
}
