import type { AnyTool } from "./tool.ts";

export const CONTEXT_COCKPIT_TOOLS: AnyTool[] = [];
