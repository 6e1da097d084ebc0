import { shortList } from "../../base/fit.ts";
import { EXAMPLE_PATHS_MAX, NAMED_INPUTS_MAX, SETTINGS_SHOWN_BYTES_MAX } from "../../base/limits.ts";
import { clip, plural } from "../../base/text.ts";
import { EXIT } from "../execute/exit_codes.ts";
import { showSettings } from "../execute/invocation.ts";
import { readCopy } from "../inputs/copies.ts";
import { parseManifest } from "../inputs/manifest.ts";
import { IF_IT_IS_AN_OUTPUT, LACKED_TRACE, UNSEEN_PATH } from "../verdicts/input_change.ts";
import {
  commandLine,
  countsNamesOnly,
  inputPaths,
  isDoubtful,
  outputPaths,
  type RunRecord,
  type RunStatus,
  statusOf,
} from "./run_record.ts";

/** What `run` answers. */
export type RunSummary = Pick<RunRecord, "id" | "exit" | "folder" | "observers"> & {
  status: RunStatus;
  inputs: string[];
  outputs: string[];
  command: string;
  settings: string[];
  duration_ms: number;
  warnings: string[];
  /** The end of what the command printed, for a caller who has not seen it. */
  output?: string;
};

export function summarize(root: string, run: RunRecord, { status = statusOf(run), output = "" } = {}): RunSummary {
  return {
    id: run.id,
    status,
    exit: run.exit,
    inputs: namedInputs(root, run),
    outputs: outputPaths(run),
    command: commandLine(run.command),
    settings: showSettings(root, run),
    folder: run.folder,
    duration_ms: run.durationMs,
    observers: run.observers,
    warnings: warningsOf(run),
    ...output && { output },
  };
}

/** A small tree is spelt out as its files, where this worktree has its manifest. */
function namedInputs(root: string, run: RunRecord): string[] {
  const trees = (run.trees ?? []).filter(({ select }) => !countsNamesOnly(select)).flatMap((tree) => {
    if (tree.count > NAMED_INPUTS_MAX) return `${tree.folder}/`;
    return [tree.hash, tree.ignoredHash].flatMap((hash) => {
      if (!hash) return [];
      const manifest = readCopy(root, hash);
      return manifest ? parseManifest(manifest).map(([path]) => path) : `${tree.folder}/`;
    });
  });
  return [...new Set([...inputPaths({ ...run, trees: [] }), ...trees])].sort();
}

function examples(paths: string[]): string {
  return shortList(paths, EXAMPLE_PATHS_MAX);
}

/** Under strace, the command's own output says only something like "strace: Can't stat 'uv'". */
function whyNotStarted({ observers, exit, command: [program] }: RunRecord): string | undefined {
  if (observers.length > 0) return undefined;
  if (exit === EXIT.notFound) return `"${program}" was not found: check its spelling, or install it`;
  if (exit === EXIT.cannotExecute) return `"${program}" cannot be executed: use \`chmod +x\`, or name its interpreter`;
}

function warningsOf(run: RunRecord): string[] {
  const { blindSpots, trees, madeFromSource, reusedCaches, changedDuring = [], disputed, foreignCode } = run;
  const doubtful = changedDuring.find((path) => isDoubtful(run, path));
  const everything = trees?.some((tree) => tree.assumed && tree.select === "all");
  const changed = doubtful && changedDuring.length === 1
    ? `${doubtful} changed unseen, perhaps by hand, so only a claim that cites it can rest on this run`
    : `Stale already: ${examples(changedDuring)} changed during the run`;
  return [
    whyNotStarted(run),
    blindSpots && `Every ${everything ? "" : "data "}file counts as read: ${blindSpots.join("; ")}`,
    run.lackedTrace && `Unverified: the command ${LACKED_TRACE}`,
    run.unseenPathIn && `Unverified: ${run.unseenPathIn} ${UNSEEN_PATH}`,
    run.failedUnderTrace &&
    "strace may have caused this failure, as it stops leak checks, debuggers and sudo. The next run goes without it",
    madeFromSource && `All source counts, since it used code that was built from it: ${examples(madeFromSource)}`,
    reusedCaches && `All source counts, since it reused its cache: ${examples(reusedCaches)}`,
    run.gitRefusal && "Git refused this repository, so other clones cannot verify this run; see `cockpit doctor`",
    run.inputsUnknown && "Not evidence: what it used could not be recorded",
    changedDuring.length > 0 && changed + (doubtful ? `; ${IF_IT_IS_AN_OUTPUT}` : ""),
    disputed &&
    `A run beside this one may have written ${examples(Object.keys(disputed))}; cite standard output instead`,
    foreignCode && `Not evidence: it loaded code from another worktree (${examples(foreignCode)})`,
  ].filter((warning) => typeof warning === "string");
}

export function renderSummary(
  { id, status, exit, inputs, outputs, duration_ms, observers, ...more }: RunSummary,
): string {
  const output = more.output ? [`Output ends:\n${more.output}`] : [];
  if (status === "running") {
    return [`${id} is running; wait for it with cockpit_wait or \`cockpit wait ${id}\``, ...output].join("\n");
  }
  const how = `${status.replace("_", " ")}${exit ? ` (exit ${exit})` : ""}`;
  const seen = observers.length > 0 ? `, observed by ${observers.join(" + ")}` : "";
  return [
    `${id} ${how} in ${(duration_ms / 1000).toFixed(1)} s${seen}`,
    ...more.settings.length > 0 ? [`  with ${clip(more.settings.join(" "), SETTINGS_SHOWN_BYTES_MAX)}`] : [],
    ...inputs.length > 0 ? [`  ${plural(inputs.length, "input")}: ${examples(inputs)}`] : [],
    ...outputs.length > 0 ? [`  ${plural(outputs.length, "output")}: ${examples(outputs)}`] : [],
    ...more.warnings.map((warning) => `  ${warning}`),
    ...output,
  ].join("\n");
}
