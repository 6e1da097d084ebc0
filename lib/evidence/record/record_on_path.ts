// The programs that a run got by giving only their names. See `checks/other_program.ts` for what is done with them.

import { dirname } from "pathe";
import { canAffectResult } from "../observe/programs.ts";
import { type NamedProgram, watch } from "../outside/watched.ts";
import { activatedEnvironment, liesIn } from "../packages/on_path.ts";
import { type FinishedRun, variableOf } from "./finished_run.ts";
import { findStarted } from "./record_programs.ts";

/** Gives the ids under which this clone keeps them. */
export async function recordOnPath(finished: FinishedRun): Promise<string[]> {
  const { observation: { programs, startedNames, observers, places }, present } = finished;
  const activated = activatedEnvironment((name) => variableOf(name, finished));
  const started = new Set<string | undefined>();
  for (const program of programs.keys()) started.add((await findStarted(program, finished))?.stamp);
  // Without strace, nothing sees `#!/usr/bin/env node` ask for that name.
  const names = new Set([...startedNames, ...observers.has("node") ? ["node"] : []]);

  const onPath: Record<string, NamedProgram> = {};
  for (const name of [...names].sort()) {
    const found = await findStarted(name, finished);
    // A launcher such as `uv run` has a PATH of its own, and may have started another program of that name.
    if (!found || !started.has(found.stamp) || !canAffectResult(found.path)) continue;
    const { path, inside } = places.spell(found.path);
    const inEnvironment = inside || liesIn(activated, found);
    // Some version managers give each shell a folder of its own, so elsewhere the stamp tells programs apart.
    const id = present.keys.idOf(`${name}\0${inEnvironment ? dirname(path) : found.stamp}`);
    onPath[id] = { name, path, stamp: found.stamp, inEnvironment };
  }
  await watch(present.workspace, { onPath });
  return Object.keys(onPath);
}
