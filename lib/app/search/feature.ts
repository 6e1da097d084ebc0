import type { Feature } from "../../core/feature.ts";

export const search = { operations: [] } as const satisfies Feature;
