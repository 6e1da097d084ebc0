import type { Dialect } from "./dialect.ts";
import { javascript } from "./javascript/dialect.ts";
import type { Family } from "./language.ts";
import { python } from "./python/dialect.ts";

/** Apart from `language.ts`, which every command loads, while only parsing needs these. */
export const DIALECTS: Record<Family, Dialect> = { python, javascript };
