import type { Feature } from "../../core/feature.ts";

export const init = { operations: [] } as const satisfies Feature;
