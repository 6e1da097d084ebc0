import { hashBytes } from "../../base/hash.ts";
import { CLOCK_SLACK_MS, DIFF_FILE_BYTES_MAX } from "../../base/limits.ts";
import { isWithin } from "../../base/paths.ts";
import { isNotebook, isSource } from "../../code/language.ts";
import type { Session } from "../../core/session.ts";
import { RunsInProgress } from "../../evidence/execute/in_progress.ts";
import { runHistory } from "../../evidence/runs/run_history.ts";
import { type BlobId, readSmallBlobs } from "../../git/objects.ts";
import { statIfPresent } from "../../store/files.ts";
import type { GitView } from "./git_view.ts";

/**
 * Tells whether a run left a file as it is now; `hash` is undefined for a missing one. Editing or deleting source does
 * not count as output, or `cockpit run -- sed -i` could hide any change.
 */
export function leftByRuns(session: Session): (path: string, hash: string | undefined) => boolean {
  const runs = session.fold(runHistory);
  const withFolders = runs.filter((run) => run.outputFolders);
  const written = new Set<string>();
  for (const { outputs = {}, disputed = {}, removed = [], changedDuring = [] } of runs) {
    for (const [path, { hash, how }] of Object.entries(outputs)) {
      // Running a notebook rewrites it.
      const isEdit = isSource(path) && !isNotebook(path) && how !== "created" && how !== "replaced";
      if (!isEdit && !changedDuring.includes(path)) written.add(`${hash} ${path}`);
      written.delete(`undefined ${path}`);
    }
    for (const [path, hash] of Object.entries(disputed)) if (!isSource(path)) written.add(`${hash} ${path}`);
    for (const path of removed) if (!isSource(path)) written.add(`undefined ${path}`);
  }
  // When a run writes very many files, only their folder is recorded. A file there counts if it was written during the
  // run.
  const isInOutputFolder = (path: string) =>
    withFolders.some(({ outputFolders, startedAt, durationMs }) => {
      if (!Object.keys(outputFolders!).some((folder) => isWithin(folder, path))) return false;
      const sinceStartMs = Number(statIfPresent(`${session.workspace.root}/${path}`)?.mtime) - Date.parse(startedAt);
      return sinceStartMs >= -CLOCK_SLACK_MS && sinceStartMs <= durationMs + CLOCK_SLACK_MS;
    });
  return (path, hash) => written.has(`${hash} ${path}`) || isInOutputFolder(path);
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
export async function committedOutputs(session: Session, view: GitView, files: ReadonlyMap<string, { blob: BlobId }>) {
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
