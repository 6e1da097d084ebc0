import type { Feature } from "../core/feature.ts";

export const threads = { operations: [] } as const satisfies Feature;
