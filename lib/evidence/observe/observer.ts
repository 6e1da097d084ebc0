import type { Observation } from "./observation.ts";

/** A command as it is started. */
export type Launch = { words: string[]; env: Record<string, string> };

/** A run that is, or was, being observed. */
export type Observed = {
  root: string;
  /** The top of the repository, relative to the root. */
  top: string;
  /** Where the observers write their logs. */
  folder: string;
  command: string[];
  cwd: string;
  traced: boolean;
};

/** One way of learning what a command does. All of them report into one `Observation`. */
export interface Observer {
  /** The launch as it must be for this observer to see the command. */
  prepare(launch: Launch, run: Observed): Launch;
  /** Adds what it saw. It may give a function for what can be told only once every observer has been read. */
  read(observation: Observation, run: Observed): Promise<(() => void) | undefined>;
}
