// `ignore` in the config: the files that a run does not rest on, unless it was seen to read them.

import { ancestry } from "../../base/paths.ts";
import { readConfig } from "../../core/config.ts";
import * as field from "../../core/fields.ts";
import type { Present } from "./present.ts";

const SETTINGS = { ignore: field.optional(field.list(field.line("Files that a run is not assumed to have read"))) };

export function ignorePatterns(present: Present): Promise<string[]> {
  return present.once("ignore", async () => (await readConfig(present.workspace, SETTINGS)).ignore ?? []);
}

/** As in `.gitignore`, a pattern with no slash but a final one matches at any depth, and a folder covers its files. */
export async function ignoreTest(patterns: string[]): Promise<(path: string) => boolean> {
  if (patterns.length === 0) return () => false;
  const globs = patterns.map((pattern) => pattern.replace(/\/$/, ""))
    .map((pattern) => pattern.includes("/") ? pattern.replace(/^\.?\//, "") : `**/${pattern}`);
  const { default: picomatch } = await import("picomatch");
  // A leading "!" would otherwise ignore every other file.
  const matches = picomatch(globs, { dot: true, nonegate: true });
  return (path) => ancestry(path).some((it) => matches(it));
}
