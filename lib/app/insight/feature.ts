import type { Feature } from "../../core/feature.ts";

export const insight = { operations: [] } as const satisfies Feature;
