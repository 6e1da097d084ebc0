import { hashBytes } from "../../base/hash.ts";
import { CLOCK_SLACK_MS, DIFF_FILE_BYTES_MAX } from "../../base/limits.ts";
import { isWithin } from "../../base/paths.ts";
import { isNotebook, isSource } from "../../code/language.ts";
import type { Session } from "../../core/session.ts";
import { RunsInProgress } from "../../evidence/execute/in_progress.ts";
import { runHistory } from "../../evidence/runs/run_history.ts";
import type { RunRecord } from "../../evidence/runs/run_record.ts";
import { type BlobId, readSmallBlobs } from "../../git/objects.ts";
import { statIfPresent } from "../../store/files.ts";
import type { GitView } from "./git_view.ts";

/**
 * Tells whether a run left a file as it is now; `hash` is undefined for a missing one. Editing or deleting source does
 * not count as output, or `cockpit run -- sed -i` could hide any change.
 */
export function leftByRuns(session: Session): (path: string, hash: string | undefined) => boolean {
  const runs = session.fold(runHistory);
  const outputs = outputKeys(runs);
  const withFolders = runs.filter((run) => run.outputFolders);
  const { root } = session.workspace;
  return (path, hash) => outputs.has(keyOf(path, hash)) || withFolders.some((run) => isInOutputFolder(root, path, run));
}

function keyOf(path: string, hash: string | undefined): string {
  return `${hash ?? "removed"} ${path}`;
}

/** A key for each content that a run gave a file, and for each file that a run removed and none wrote again. */
function outputKeys(runs: readonly RunRecord[]): Set<string> {
  const keys = new Set<string>();
  for (const { outputs = {}, disputed = {}, removed = [], changedDuring = [] } of runs) {
    for (const [path, { hash, how }] of Object.entries(outputs)) {
      // Running a notebook rewrites it.
      const isEdit = isSource(path) && !isNotebook(path) && how !== "created" && how !== "replaced";
      if (!isEdit && !changedDuring.includes(path)) keys.add(keyOf(path, hash));
      keys.delete(keyOf(path, undefined));
    }
    for (const [path, hash] of Object.entries(disputed)) if (!isSource(path)) keys.add(keyOf(path, hash));
    for (const path of removed) if (!isSource(path)) keys.add(keyOf(path, undefined));
  }
  return keys;
}

/** When a run writes very many files, only their folder is recorded. A file there counts if it was written in the run. */
function isInOutputFolder(
  root: string,
  path: string,
  { outputFolders = {}, startedAt, durationMs }: RunRecord,
): boolean {
  if (!Object.keys(outputFolders).some((folder) => isWithin(folder, path))) return false;
  const sinceStartMs = Number(statIfPresent(`${root}/${path}`)?.mtime) - Date.parse(startedAt);
  return sinceStartMs >= -CLOCK_SLACK_MS && sinceStartMs <= durationMs + CLOCK_SLACK_MS;
}

/** Those of these changed files that a run in progress is writing. */
export async function beingWritten(session: Session, paths: string[]): Promise<Set<string>> {
  const isEarlierOutput = (path: string): boolean => session.fold(runHistory).some(({ outputs }) => outputs?.[path]);
  const going = new RunsInProgress(session.workspace, isEarlierOutput);
  const written = new Set<string>();
  for (const path of paths) if (await going.writerOf(path)) written.add(path);
  return written;
}

/** The paths among these whose committed content is a run's output. */
export async function committedOutputs(
  session: Session,
  view: GitView,
  files: ReadonlyMap<string, { blob: BlobId }>,
): Promise<string[]> {
  if (files.size === 0) return [];
  const everWritten = new Set(session.fold(runHistory).flatMap(({ outputs = {} }) => Object.keys(outputs)));
  const likely = [...files].filter(([path, { blob }]) => blob && everWritten.has(path));
  const contents = await readSmallBlobs(view.repository.top, likely.map(([, { blob }]) => blob!), DIFF_FILE_BYTES_MAX);
  const isOutput = leftByRuns(session);
  const paths = [];
  for (const [path, { blob }] of likely) {
    const bytes = contents.get(blob!);
    if (bytes && isOutput(path, await hashBytes(bytes))) paths.push(path);
  }
  return paths;
}
