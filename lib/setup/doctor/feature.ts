import type { Feature } from "../../core/feature.ts";

export const doctor = { operations: [] } as const satisfies Feature;
