import type { Feature } from "../../core/feature.ts";

export const runs = { operations: [] } as const satisfies Feature;
