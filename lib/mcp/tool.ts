import * as z from "zod/mini";
import * as field from "../core/fields.ts";
import { PAGING } from "../core/input.ts";
import type { AnyOperation, InputOf, ResultOf, Shape, ToolSet } from "../core/operation.ts";

/** An operation under an MCP name. The tools of the replaced programs also rename arguments and reshape results. */
export interface Tool<Op extends AnyOperation = AnyOperation, Input extends Shape = Shape> {
  name: string;
  set: ToolSet | "watercooler";
  description: string;
  operation: Op;
  /** For a tool whose arguments choose between two operations with like results. */
  operationFor?(args: z.output<z.ZodMiniObject<Input>>): AnyOperation;
  /** Without `limit` and `cursor`, which `pages` and `long` add. */
  input: Input;
  /** The arguments as the operation takes them. By default they pass as they are. */
  toInput?(args: z.output<z.ZodMiniObject<Input>>): InputOf<Op>;
  /** An object is sent as JSON. By default the reply is the operation's text. */
  reply?(result: ResultOf<Op>, args: z.output<z.ZodMiniObject<Input>>): object | string;
  /** If given, only these arguments keep their description in the tool list. */
  explain?: readonly string[];
  long?: boolean;
  destructive?: boolean;
  openWorld?: boolean;
}

// deno-lint-ignore no-explicit-any -- a list of tools holds many different inputs
export type AnyTool = Tool<any, any>;

export function defineTool<Op extends AnyOperation, Input extends Shape>(tool: Tool<Op, Input>): AnyTool {
  return tool;
}

/** The tool that an operation declares for itself, if any. */
export function ownTool(operation: AnyOperation): AnyTool[] {
  if (!operation.mcp) return [];
  const { tool: name, description = operation.summary, omit = [], json, ...rest } = operation.mcp;
  const input = Object.fromEntries(Object.entries(operation.input).filter(([key]) => !omit.includes(key)));
  return [{ ...rest, name, description, operation, input, reply: json ? (result) => result : undefined }];
}

const TEXT_PAGING = { limit: field.optional(field.integer("Most bytes (8000)", 1)), cursor: PAGING.cursor };

/** Whether `limit` and `cursor` count characters of the reply, rather than being the operation's own. */
export function pagesText({ operation }: AnyTool): boolean {
  return operation.effect === "read" && !operation.pages && !operation.input.limit && !operation.input.cursor;
}

/** Every argument that a tool accepts. */
export function argumentsOf(tool: AnyTool): Shape {
  return { ...tool.input, ...tool.operation.pages ? PAGING : pagesText(tool) ? TEXT_PAGING : {} };
}

/** A tool's entry in `tools/list`. Every agent reads each byte of it in each session, so defaults are left out. */
export function listingOf(tool: AnyTool) {
  const { effect } = tool.operation;
  const shape = tool.operation.pages || tool.long ? argumentsOf(tool) : tool.input;
  const { $schema: _, ...inputSchema } = z.toJSONSchema(z.object(shape), {
    io: "input",
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (!jsonSchema.description) delete jsonSchema.description;
    },
  });
  for (const [name, property] of Object.entries(inputSchema.properties ?? {})) {
    if (!tool.explain || tool.explain.includes(name) || name in PAGING) continue;
    for (const schema of [property, (property as { items?: object }).items]) {
      delete (schema as { description?: string })?.description;
    }
  }
  const annotations = effect === "run"
    ? { readOnlyHint: false }
    : effect === "read"
    ? { readOnlyHint: true, openWorldHint: false }
    : { destructiveHint: tool.destructive ?? false, openWorldHint: tool.openWorld ?? false };
  return { name: tool.name, description: tool.description, inputSchema, annotations };
}
