import * as z from "zod/mini";
import * as field from "../core/fields.ts";
import { PAGING } from "../core/input.ts";
import type { AnyOperation, Shape } from "../core/operation.ts";
import type { AnyTool } from "../core/tool.ts";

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

const shapes = new WeakMap<AnyTool, Shape>();

/** Every argument that a tool accepts. */
export function argumentsOf(tool: AnyTool): Shape {
  return shapes.getOrInsertComputed(tool, () => ({ ...tool.input, ...pagingOf(tool) }));
}

function pagingOf(tool: AnyTool): Shape {
  if (tool.operation.pages) return PAGING;
  return pagesText(tool) ? TEXT_PAGING : {};
}

interface ToolListing {
  name: string;
  description: string;
  inputSchema: z.core.JSONSchema.BaseSchema;
  annotations: Record<string, boolean>;
}

/** A tool's entry in `tools/list`. Every agent reads each byte of it in each session, so defaults are left out. */
export function listingOf(tool: AnyTool): ToolListing {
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
  return { name: tool.name, description: tool.description, inputSchema, annotations: annotationsOf(tool) };
}

function annotationsOf({ operation, destructive = false, openWorld = false }: AnyTool): Record<string, boolean> {
  if (operation.effect === "run") return { readOnlyHint: false };
  if (operation.effect === "read") return { readOnlyHint: true, openWorldHint: false };
  return { destructiveHint: destructive, openWorldHint: openWorld };
}

/** The tools of an ordinary task, from start to finish. */
const CORE_TOOLS = ["cockpit_overview", "cockpit_take_task", "cockpit_verify", "cockpit_toggle_task", "cockpit_decide"];

/** Claude Code hides a server's tools behind a search, which costs a turn, unless they are marked like this. */
export function keptLoaded<Listing extends { name: string }>(listing: Listing): Listing {
  return CORE_TOOLS.includes(listing.name) ? { ...listing, _meta: { "anthropic/alwaysLoad": true } } : listing;
}
