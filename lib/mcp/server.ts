// @ts-types="@modelcontextprotocol/sdk/types"
import * as mcp from "@modelcontextprotocol/sdk/types.js";
import { ORIGIN_ARGUMENT } from "../agents/call_origin.ts";
import { dropUnsetVariables } from "../agents/server_environment.ts";
import { CockpitError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { VERSION } from "../base/version.ts";
import { sleep } from "../base/wait.ts";
import { writeRaw } from "../base/write_raw.ts";
import { CLIENT_NAMES } from "../core/agent_shell.ts";
import type { Caller } from "../core/session.ts";
import type { AnyTool } from "../core/tool.ts";
import { inputChunks } from "../platform/standard_streams.ts";
import { syncInBackground } from "../share/sync.ts";
import { callTool, failure } from "./call_tool.ts";
import { Callers } from "./callers.ts";
import { Connection, invalidParams, type RequestExtra } from "./connection.ts";
import { formsOf } from "./elicitation.ts";
import { LineTransport } from "./line_transport.ts";
import { INSTRUCTIONS, PROMPTS } from "./prompts.ts";
import { Relays } from "./relay.ts";
import { serveResources } from "./resources.ts";
import { keptLoaded, listingOf } from "./tool.ts";
import { chooseTools, type ToolChoice } from "./tools.ts";

/** Serves one client on standard input and output, until the input ends. Starting has no side effects. */
export function serveMcp(base: Caller, choice: ToolChoice): Promise<void> {
  return new Server(base, choice).serve();
}

class Server {
  private readonly connection = new Connection();
  private readonly ended = new AbortController();
  private readonly calls = new Set<Promise<unknown>>();
  private readonly tools: AnyTool[];
  private readonly callers: Callers;
  private readonly caller: Caller;
  private capabilities: mcp.ClientCapabilities = {};
  private relays: Relays | undefined;

  constructor(base: Caller, private readonly choice: ToolChoice) {
    this.tools = chooseTools(choice);
    this.callers = new Callers(base);
    this.caller = { ...base, actor: this.callers.unnamed, json: false, signal: this.ended.signal, progress: undefined };
  }

  async serve(): Promise<void> {
    const { connection, caller } = this;
    connection.handle(mcp.InitializeRequestSchema, ({ params }) => this.initialize(params));
    connection.setNotificationHandler(mcp.InitializedNotificationSchema, () => syncInBackground(caller));
    connection.handle(mcp.ListToolsRequestSchema, () => {
      const tools = this.tools.map(listingOf);
      return { tools: this.callers.client === CLIENT_NAMES.claude ? tools.map(keptLoaded) : tools };
    });
    connection.handle(mcp.CallToolRequestSchema, ({ params }, extra) => this.startCall(params, extra));
    servePrompts(connection);
    serveResources(connection, caller);

    const transport = new LineTransport((line) => writeRaw(Deno.stdout, line));
    await connection.connect(transport);
    await transport.read(inputChunks());
    // A script may pipe in its requests and close the pipe: it still gets each answer. Only waiting is cut short.
    // The SDK starts handlers and sends replies in later ticks, and each `sleep(0)` lets it.
    await sleep(0);
    this.ended.abort();
    await this.callers.settled();
    await sleep(0);
    this.relays?.endAll();
    await Promise.all(this.calls);
    await sleep(0);
  }

  private initialize({ protocolVersion, clientInfo, capabilities }: mcp.InitializeRequest["params"]): mcp.Result {
    if (clientInfo.name === CLIENT_NAMES.gemini) dropUnsetVariables();
    this.callers.client = clientInfo.name;
    this.capabilities = capabilities;
    this.caller.actor = this.callers.unnamed;
    this.caller.askPerson = formsOf(this.connection, capabilities);
    const isSupported = mcp.SUPPORTED_PROTOCOL_VERSIONS.includes(protocolVersion);
    return {
      protocolVersion: isSupported ? protocolVersion : mcp.LATEST_PROTOCOL_VERSION,
      capabilities: { tools: {}, prompts: {}, resources: { subscribe: true } },
      serverInfo: { name: "cockpit", version: VERSION },
      instructions: INSTRUCTIONS,
    };
  }

  private startCall(params: mcp.CallToolRequest["params"], extra: RequestExtra): Promise<mcp.Result> {
    const tool = this.tools.find(({ name }) => name === params.name);
    if (!tool) throw unknown("tool", params.name, this.tools);
    const progressToken = params._meta?.progressToken;
    let step = 0;
    const progress = (message: string): void => {
      if (progressToken === undefined || !this.calls.has(call)) return;
      const report = { progressToken, progress: ++step, message };
      extra.sendNotification({ method: "notifications/progress", params: report });
    };
    const call: Promise<mcp.Result> = this.answer(tool, params, extra.signal, progress)
      .catch(failure)
      .finally(() => this.calls.delete(call));
    this.calls.add(call);
    return call;
  }

  private async answer(
    tool: AnyTool,
    params: mcp.CallToolRequest["params"],
    signal: AbortSignal,
    progress: (message: string) => void,
  ): Promise<mcp.Result> {
    const { actor, elsewhere, outside } = await this.callers.sourceOf(params);
    const { [ORIGIN_ARGUMENT]: _, ...args } = params.arguments ?? {};
    // The board is the same from anywhere, but a run would pass or fail on code that the agent is not looking at.
    if (outside !== undefined && tool.operation.effect === "run") {
      const message = `You are in ${outside}, and this server runs commands only in its own clone`;
      throw new CockpitError("refused", message, `Go back to ${this.caller.workspace.root} or to your worktree of it`);
    }
    if (elsewhere === undefined) {
      return await callTool(tool, args, {
        ...this.caller,
        actor,
        progress,
        signal: AbortSignal.any([signal, this.ended.signal]),
        hasCancelled: () => signal.aborted && !isTimeout(signal.reason),
      });
    }
    if (this.choice.noRun) {
      const message = `You are working in ${elsewhere}, which a server started with --no-run cannot reach`;
      throw new CockpitError("refused", message, "Use the `cockpit` commands in your shell");
    }
    this.relays ??= new Relays(this.caller.workspace, this.connection, this.capabilities);
    return await this.relays.call(elsewhere, { name: tool.name, args, actor, signal, progress });
  }
}

function servePrompts(connection: Connection): void {
  connection.handle(mcp.ListPromptsRequestSchema, () => ({
    prompts: PROMPTS.map(({ name, description }) => ({ name, description })),
  }));
  connection.handle(mcp.GetPromptRequestSchema, ({ params }) => {
    const prompt = PROMPTS.find(({ name }) => name === params.name);
    if (!prompt) throw unknown("prompt", params.name, PROMPTS);
    const text = prompt.steps.map((step, index) => `${index + 1}. ${step}`).join("\n");
    return { description: prompt.description, messages: [{ role: "user", content: { type: "text", text } }] };
  });
}

/**
 * A client sends the same notification when its user cancels and when its own timer ends, and the protocol gives it no
 * field but a free text to tell which. Taking a timeout for a cancellation would kill a long job, so that text is read here.
 */
function isTimeout(reason: unknown): boolean {
  return String(reason).includes(String(mcp.ErrorCode.RequestTimeout)) ||
    /time[ds]?[ _-]?out|deadline/i.test(String(reason));
}

function unknown(kind: string, name: string, known: readonly { name: string }[]): Error {
  const hint = didYouMean(name, known.map(({ name }) => name));
  return invalidParams(`Unknown ${kind}: ${name}. ${hint}`.trim());
}
