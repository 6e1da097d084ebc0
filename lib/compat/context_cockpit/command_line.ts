// `cockpit [PATH]`, as Context Cockpit is started.

import * as field from "../../core/fields.ts";
import { type AnyOperation, defineOperation, type Shape } from "../../core/operation.ts";
import { selfCommand } from "../../platform/self.ts";

/** The command with no name. It also takes `serverFlags`, since it starts a server unless it only prints settings. */
export function defineBareCommand(serverFlags: Shape): AnyOperation {
  return defineOperation({
    name: "",
    summary: "Serve a folder",
    effect: "setup",
    input: {
      path: field.optional(field.anyText("The workspace")),
      mcp: field.flag("Serve MCP instead of the web board"),
      print_mcp_config: field.flag("Print the settings that an MCP client needs, and exit"),
      ...serverFlags,
    },
    cli: { positional: ["path"], example: "cockpit . --port 9000" },
    run(_input, { workspace }) {
      const [command, ...args] = selfCommand();
      return { mcpServers: { "context-cockpit": { command, args: [...args, "--mcp", workspace.root] } } };
    },
    render: (config) => JSON.stringify(config, null, 2),
  });
}

/** The bare command accepts any unambiguous start of a flag. */
export function expandFlag(arg: string, names: string[]): string {
  return arg.replace(/^--([a-z-]+)/, (whole, start) => {
    const matches = names.filter((name) => name.startsWith(start));
    return matches.length === 1 ? `--${matches[0]}` : whole;
  });
}
