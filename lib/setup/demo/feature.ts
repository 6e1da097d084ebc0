import type { Feature } from "../../core/feature.ts";

export const demo = { operations: [] } as const satisfies Feature;
