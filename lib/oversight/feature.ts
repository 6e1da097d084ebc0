import type { Feature } from "../core/feature.ts";

export const oversight = { operations: [] } as const satisfies Feature;
