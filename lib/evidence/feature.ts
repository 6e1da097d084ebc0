import type { Feature } from "../core/feature.ts";

export const claims = { operations: [] } as const satisfies Feature;
