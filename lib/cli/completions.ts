import * as field from "../core/fields.ts";
import { type AnyOperation, defineOperation } from "../core/operation.ts";

/** `commands` is a function because the list that it gives includes these. */
export function completionOperations(commands: () => readonly AnyOperation[]): AnyOperation[] {
  return [defineOperation({
    name: "completions",
    summary: "Print the script that completes commands and options in a shell",
    effect: "setup",
    input: { shell: field.choice("The shell", ["bash", "zsh", "fish"]) },
    cli: { positional: ["shell"], example: "cockpit completions fish > ~/.config/fish/completions/cockpit.fish" },
    async run({ shell }) {
      const { completionScript } = await import("./completion_scripts.ts");
      return { script: completionScript(shell, commands()) };
    },
    render: ({ script }) => script,
  })];
}
