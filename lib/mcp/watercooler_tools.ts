import type { AnyTool } from "./tool.ts";

export const WATERCOOLER_TOOLS: AnyTool[] = [];
