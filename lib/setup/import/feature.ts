import type { Feature } from "../../core/feature.ts";

export const importing = { operations: [] } as const satisfies Feature;
