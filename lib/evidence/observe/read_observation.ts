import { HookLog } from "./hook_log.ts";
import { keepingHook } from "./hooks.ts";
import { Launches } from "./launches.ts";
import { Observation } from "./observation.ts";
import type { Places } from "./places.ts";
import { StraceLog } from "./strace_log.ts";

/** A command that is, or was, being observed into `folder`. */
export type Observed = { folder: string; command: string[]; cwd: string; traced: boolean };

/** Joins what every observer wrote. Undefined when strace could not start the command. */
export async function readObservation(observed: Observed, places: Places): Promise<Observation | undefined> {
  const observation = new Observation(places);
  if (!observed.traced) {
    const launches = new Launches(observation);
    launches.expect(keepingHook(observed.command, places.root), observed.cwd);
    await new HookLog(observation, launches).read(observed.folder);
    launches.finish();
    observation.settleComparisons();
    return observation;
  }
  // strace goes first, since only it has the reads and writes of all programs in order.
  const trace = new StraceLog(observation, observed.cwd);
  await trace.read(`${observed.folder}/strace.log`);
  if (!trace.started) return undefined;
  const hooks = new HookLog(observation);
  await hooks.read(observed.folder);
  trace.settle(hooks.hookedPids);
  observation.settleComparisons();
  observation.observers.add("strace");
  return observation;
}
