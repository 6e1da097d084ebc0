import { CockpitError } from "../base/errors.ts";
import { defineBareCommand } from "../compat/context_cockpit/command_line.ts";
import { COMPAT_TOOL_SET } from "../compat/names.ts";
import { perform } from "../core/gate.ts";
import { defineOperation } from "../core/operation.ts";
import { isFolder, type Workspace } from "../core/workspace.ts";
import { print, printJson } from "./terminal.ts";
import * as field from "../core/fields.ts";

const LOOPBACK = ["127.0.0.1", "localhost", "::1"];

export const serveCommand = defineOperation({
  name: "serve",
  summary: "Open the live web board, on this machine only",
  effect: "setup",
  input: {
    port: field.optional(field.integer("8765, or the next free one; 0 picks any", 0, 65535)),
    host: field.optional(field.id("A loopback address; 127.0.0.1 by default")),
    no_open: field.flag("Do not open a browser"),
  },
  cli: { example: "cockpit serve --port 9000 --no-open" },
  async run({ port = 8765, host = "127.0.0.1", no_open }, { caller }) {
    const hostname = host.replace(/^\[(.*)\]$/, "$1");
    if (!LOOPBACK.includes(hostname)) {
      const hint = `To reach it from another machine, run there: ssh -L ${port}:127.0.0.1:${port} USER@THIS_HOST`;
      throw new CockpitError("refused", `Cannot listen on ${host}: the board is served on loopback only`, hint);
    }
    const { createBoard } = await import("../board/operations/summary.ts");
    // A read-only checkout can still be looked at.
    await perform(createBoard, {}, caller).catch(() => {});
    const { startServer } = await import("../http/server.ts");
    const { finished, browserUrl, ...address } = startServer(
      { ...caller, actor: { ...caller.actor, via: "http" } },
      hostname,
      port,
    );
    const moved = port !== 0 && address.port !== port ? `Port ${port} is taken.\n` : "";
    const limit = caller.actor.shell === undefined
      ? ""
      : `That link acts as ${caller.actor.name}, and cannot answer decisions.\n`;
    const text =
      `${moved}cockpit is serving ${caller.workspace.root}\nOpen ${address.url}\n${limit}Press Ctrl-C to stop.`;
    if (caller.json) printJson(address);
    else print(Deno.stdout, text);
    const { writeOpeningPage } = await import("../core/opening_page.ts");
    (await import("./worker.ts")).announce(no_open ? undefined : writeOpeningPage(caller.workspace, browserUrl));
    await finished;
    return {};
  },
  render: () => "",
});

export const mcpCommand = defineOperation({
  name: "mcp",
  summary: "Serve MCP on standard input and output",
  effect: "setup",
  input: {
    tools: field.optional(
      field.line(`Tool sets, with commas: board, evidence, threads (the default three), ${COMPAT_TOOL_SET}, all`),
    ),
    no_run: field.flag("Offer no tool that starts a program, and write only cockpit's own folders"),
  },
  cli: { example: "cockpit mcp --tools board,threads" },
  async run({ tools, no_run }, { caller }) {
    const { serveMcp } = await import("../mcp/server.ts");
    await serveMcp(caller, { sets: tools, noRun: no_run });
    return {};
  },
  render: () => "",
});

export const bareCommand = defineBareCommand({ ...serveCommand.input, ...mcpCommand.input });

/** Someone who types only `cockpit` may just want to see what it is. That must not start a board in any folder. */
export function requireProject({ git, context, root }: Workspace): void {
  if (git || isFolder(context) || Deno.env.get("COCKPIT_REPO")) return;
  const hint = "Go to a project, or start a board in this folder with `cockpit .`; `cockpit help` lists the commands";
  throw new CockpitError("usage", `${root} is not in a git repository, and has no board`, hint);
}
