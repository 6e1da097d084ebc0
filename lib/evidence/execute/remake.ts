// A makefile's rules may not name the file that changed, and `make` would then find a stale result up to date.

import { relative } from "pathe";
import type { Observed } from "../observe/observer.ts";

/** What `make` takes as one literal target. */
const PLAIN_TARGET = /^[\w@+,./-]+$/;

/**
 * The variables that make GNU make 4.3 or later run the rules for these files again, and for no others. They name a
 * makefile, written into `folder`, that gives each file a prerequisite which is never up to date.
 */
export function remakeEnvironment(
  paths: string[],
  { root, cwd, folder }: Observed,
  env: Record<string, string>,
): Record<string, string> {
  const makefile = `${folder}/remake.mk`;
  if (paths.length === 0 || /\s/.test(makefile)) return {};
  // A rule spells its target from the folder in which that `make` runs.
  const targets = paths.flatMap((path) => {
    const tails = path.split("/").map((_, depth, parts) => parts.slice(depth).join("/"));
    return [`${root}/${path}`, relative(cwd, `${root}/${path}`), ...tails];
  });
  const rules = [...new Set(targets)].filter((target) => PLAIN_TARGET.test(target))
    .map((target) => `${target}: .EXTRA_PREREQS = cockpit-rerun\n`);
  // One of the files may be a makefile, which `make` would otherwise remake and start over on for ever.
  Deno.writeTextFileSync(makefile, `ifndef MAKE_RESTARTS\n.PHONY: cockpit-rerun\n${rules.join("")}endif\n`);
  return { MAKEFILES: env.MAKEFILES ? `${makefile} ${env.MAKEFILES}` : makefile };
}
