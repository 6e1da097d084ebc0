import type { Feature } from "../../core/feature.ts";

export const supervision = { operations: [] } as const satisfies Feature;
