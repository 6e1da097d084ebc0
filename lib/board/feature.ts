import type { Feature } from "../core/feature.ts";

export const board = { operations: [] } as const satisfies Feature;
