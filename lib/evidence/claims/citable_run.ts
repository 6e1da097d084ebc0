import { CockpitError } from "../../base/errors.ts";
import { wasStopped } from "../runs/endings.ts";
import { type RunRecord, succeeded } from "../runs/run_record.ts";
import { showReasons, type Verdict } from "../verdicts/verdict.ts";

/** What a runtime or a launcher reads by itself, whatever it is asked to run. */
const RUNTIME_SETTINGS = /(^|\/)(package\.json|deno\.jsonc?|pyproject\.toml|\.(python|node)-version)$/;

/** A file that the run also wrote does not count: a command that only edits a results file computes nothing. */
export function touchedRepository(run: RunRecord): boolean {
  const isInput = (path: string): boolean => !run.outputs?.[path] || !!run.parts?.[path];
  const read = Object.keys(run.files ?? {}).filter((path) => isInput(path) && !RUNTIME_SETTINGS.test(path));
  return Object.keys(run.code ?? {}).length + read.length + (run.trees?.length ?? 0) > 0;
}

/** Refuses a run that can never be evidence, whatever is on the disk. `forOutput` asks only for something that it wrote. */
export function requireCitable(run: RunRecord, { forOutput = false } = {}): void {
  if (!succeeded(run) && !(forOutput && wasStopped(run))) {
    const endings = {
      exited: `failed with exit code ${run.exit}`,
      interrupted: "was interrupted",
      cancelled: "was cancelled",
      timed_out: "timed out",
    };
    const hint = wasStopped(run)
      ? "Cite a value that it wrote before it stopped, with --path or --match, or a run that succeeds"
      : `See \`cockpit show ${run.id}\`, fix the cause, and cite a run that succeeds`;
    throw new CockpitError("refused", `${run.id} ${endings[run.ending]}, so it is not evidence`, hint);
  }
  if (run.inputsUnknown) {
    const hint = "Run it again, and see what cockpit says when it ends";
    throw new CockpitError("refused", `What ${run.id} used could not be recorded, so it is not evidence`, hint);
  }
  if (run.lackedTrace) {
    const hint = "Run the command once more, which will use strace, and cite that run";
    throw new CockpitError("refused", `${run.id} needed strace and ran without it, so it is not evidence`, hint);
  }
  const [reused] = run.reusedCaches ?? run.takenAsGiven ?? [];
  if (forOutput && reused) {
    const message =
      `${run.id} was a check that reused ${reused} from an earlier run, so its values may be from older code`;
    throw new CockpitError("refused", message, "Record the command with `cockpit run`, and cite that run");
  }
  if (run.foreignCode?.length) {
    const [path] = run.foreignCode;
    const message = `${run.id} loaded code from another worktree (${path}), so it says nothing of this one`;
    const hint = "Point the environment at this worktree, for example with `pip install -e .`, and run it again";
    throw new CockpitError("refused", message, hint);
  }
  if (!touchedRepository(run)) {
    const message = `${run.id} touched no code or data of the repository, so nothing could ever make it stale`;
    const hint = "Run the code that computes the result, or name what the command used with `run --dep GLOB`";
    throw new CockpitError("refused", message, hint);
  }
}

export function requireNotStale(id: string, verdict: Verdict): void {
  if (verdict.status !== "stale") return;
  const hint = `Bring it up to date with \`cockpit rerun ${id}\`; \`cockpit why ${id}\` shows the change`;
  throw new CockpitError("refused", `${id} is stale: ${showReasons(verdict)}`, hint);
}
