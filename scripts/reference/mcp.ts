import { REPLY_BYTES } from "../../lib/base/limits.ts";
import type { AnyTool } from "../../lib/core/tool.ts";
import { PROMPTS } from "../../lib/mcp/prompts.ts";
import { argumentsOf } from "../../lib/mcp/tool.ts";
import { TOOLS } from "../../lib/mcp/tools.ts";
import { code, fieldTable, linkTo, page, prose, table } from "./markdown.ts";

const CONVENTIONS =
  `\`cockpit mcp\` serves MCP on standard input and output; [\`cockpit init\`](../setup.md) registers it with clients.

- Each result is one text block, with \`isError\` on a failure. A reply is cut at ${REPLY_BYTES} bytes and then says how to get
  the rest, with \`limit\` and \`cursor\`.
- \`--tools\` picks sets. The default is \`board,evidence,threads\`, and \`always\` cannot be left out. \`watercooler\` takes the
  place of \`threads\` when a \`WATERCOOLER_*\` variable is set. \`all\` adds the rarer tools.
- \`--no-run\` leaves out the tools whose effect is \`run\`, which start programs [outside the sandbox](../security.md).
- The resources \`cockpit://state\`, \`cockpit://decisions\`, \`cockpit://system\` and \`cockpit://threads/{topic}\` are the
  Markdown files, and can be subscribed to.
- No tool answers a decision.`;

function section(tool: AnyTool): string[] {
  const { operation } = tool;
  const command = operation.cli ? ` As a command: ${code(`cockpit ${operation.name}`)}.` : "";
  return [
    `### ${tool.name}`,
    `${prose(tool.description).replace(/\.$/, "")}.${command}`,
    fieldTable(operation.pages || tool.long ? argumentsOf(tool) : tool.input, operation.input),
  ];
}

export function mcpReference(): string {
  return page(
    "MCP",
    CONVENTIONS,
    table(["Prompt", "What it asks for"], PROMPTS.map(({ name, description }) => [code(name), description])),
    "## Tools",
    table(["Tool", "Set", "Effect"], TOOLS.map(({ name, set, operation }) => [linkTo(name), set, operation.effect])),
    ...TOOLS.flatMap(section),
  );
}
