import { languageHooks } from "./hooks.ts";
import { Observation } from "./observation.ts";
import type { Launch, Observed, Observer } from "./observer.ts";
import type { Places } from "./places.ts";
import { strace } from "./strace.ts";

/** strace is read first, since only it has the reads and writes of all programs in order. It wraps the command last. */
function observersOf({ traced }: Observed): Observer[] {
  return traced ? [strace, languageHooks] : [languageHooks];
}

/** How to start a run's command so that every observer sees it. */
export function observedLaunch(run: Observed, env: Record<string, string>): Launch {
  const plain: Launch = { words: run.command, env };
  return observersOf(run).reduceRight((launch, observer) => observer.prepare(launch, run), plain);
}

/** Joins what every observer wrote. Undefined when the command could not be started. */
export async function readObservation(run: Observed, places: Places): Promise<Observation | undefined> {
  const observation = new Observation(places);
  const lastSteps = [];
  for (const observer of observersOf(run)) lastSteps.push(await observer.read(observation, run));
  if (!observation.started) return undefined;
  for (const lastStep of lastSteps) lastStep?.();
  observation.settleComparisons();
  return observation;
}
