// The baseline is what unreported changes are measured from. It is HEAD, with two corrections: edits that this worktree
// committed without a report still count, and edits that were uncommitted before cockpit was first used do not. Only
// those corrections are stored, so a scan costs one `git status`.

import { isoTime } from "../../base/clock.ts";
import { HARMLESS_EDITS_KEPT_MAX } from "../../base/limits.ts";
import type { Session } from "../../core/session.ts";
import type { Workspace } from "../../core/workspace.ts";
import { movesSince, reflogBytesOf } from "../../git/reflog.ts";
import type { Dirty, Status } from "../../git/status.ts";
import { statIfPresent } from "../../store/files.ts";
import { AcceptedVersions, type Found, wasEverReported } from "./accepted_versions.ts";
import { type Baseline, loadBaseline, saveBaseline } from "./baseline_file.ts";
import { type GitView, gitViewOf } from "./git_view.ts";
import { committedOutputs } from "./run_outputs.ts";
import { type CommittedEdit, UnreportedCommits } from "./unreported_commits.ts";
import { blobsOnDisk, hashesOnDisk, keepForDiffs } from "./versions.ts";

/** False if it is plain, without starting git, that HEAD holds nothing that was committed here without a report. */
export function mayHoldCommittedEdits(view: GitView): boolean {
  if (!statIfPresent(view.workspace.context)) return false;
  const stored = loadBaseline(view.workspace);
  return !stored || stored.inHead.size > 0 || stored.reflogBytes !== reflogBytesOf(view.repository);
}

/** The files that were accepted while git did not have them, and have been deleted since. */
export function goneUntracked({ root }: Workspace, { found }: Pick<Baseline, "found">): string[] {
  const gone = [...found].filter(([path, { untracked }]) => untracked && !statIfPresent(`${root}/${path}`));
  return gone.map(([path]) => path);
}

/** Accepts without a report what HEAD holds of these files, or that it lacks them. */
export function acceptCommitted(session: Session, baseline: Baseline, paths: readonly string[]): void {
  if (paths.length === 0) return;
  const { committedEdits, inHead, harmless, found } = baseline;
  const time = isoTime(session.workspace.nowMs());
  for (const path of paths) {
    found.delete(path);
    const edit = inHead.get(path);
    if (!edit) continue;
    // With a time on this content, going back to one that was reported earlier counts as a change.
    if (wasEverReported(session, path)) found.set(path, { blob: edit.blob, time });
    const others = committedEdits.get(path)?.filter(({ blob }) => blob !== edit.blob) ?? [];
    if (others.length > 0) committedEdits.set(path, others);
    else committedEdits.delete(path);
    inHead.delete(path);
    harmless.set(path, edit);
  }
  saveBaseline(session.workspace, { ...baseline, harmless: new Map([...harmless].slice(-HARMLESS_EDITS_KEPT_MAX)) });
}

/** The baseline, brought up to the present HEAD. */
export async function currentBaseline(session: Session, view: GitView, status: Status): Promise<Baseline> {
  const stored = loadBaseline(session.workspace);
  const reflogBytes = reflogBytesOf(view.repository);
  if (stored?.head === status.head && stored.reflogBytes === reflogBytes) return stored;
  const baseline = stored ?? await firstBaseline(session, view, status);
  if (stored || baseline.head !== status.head) await advance(baseline, session, view, status.head);
  baseline.reflogBytes = reflogBytes;
  saveBaseline(session.workspace, baseline);
  return baseline;
}

/** For a worktree that has none yet, so that the next edit is seen as one. */
export async function startBaseline(session: Session): Promise<void> {
  const view = gitViewOf(session);
  if (view) await currentBaseline(session, view, await view.status());
}

/** Accepts the present content of these files without a report, such as what cockpit itself has written. */
export async function acceptAsFound(session: Session, paths: readonly string[]): Promise<void> {
  session.refresh();
  const view = gitViewOf(session);
  if (!view || !statIfPresent(session.workspace.context)) return;
  const status = await view.status();
  const baseline = await currentBaseline(session, view, status);
  for (const path of paths) baseline.found.delete(path);
  const accepted = new Set(paths);
  const written = [...status.dirty].filter(([path]) => accepted.has(path));
  for (const [path, found] of await asFound(session, view, written)) baseline.found.set(path, found);
  saveBaseline(session.workspace, baseline);
}

async function firstBaseline(session: Session, view: GitView, status: Status): Promise<Baseline> {
  const empty = { head: null, rebase: null, committedEdits: new Map(), inHead: new Map(), harmless: new Map() };
  // Every change in such a worktree was made while cockpit was in use, so none is accepted as found.
  if (isWorktreeAddedLater(view)) return { ...empty, mark: null, found: new Map() };
  const { mark } = await movesSince(view.repository, null);
  return { ...empty, head: status.head, mark, found: await asFound(session, view, [...status.dirty]) };
}

/** Whether this is a linked worktree that was added after cockpit was first used in its clone. */
function isWorktreeAddedLater({ repository: { dir, commonDir }, workspace }: GitView): boolean {
  if (dir === commonDir) return false;
  const added = statIfPresent(`${dir}/commondir`)?.mtime;
  const firstUsed = statIfPresent(workspace.shared)?.birthtime;
  return added && firstUsed ? firstUsed <= added : false;
}

async function asFound(session: Session, view: GitView, dirty: [string, Dirty][]): Promise<Map<string, Found>> {
  const hashes = await hashesOnDisk(session, dirty.filter(([, { gone }]) => !gone).map(([path]) => path));
  const blobs = await blobsOnDisk(session, view, [...hashes]);
  await keepForDiffs(session, [...hashes]);
  const time = isoTime(session.nowMs());
  return new Map(dirty.map(([path, { head }]) => {
    return [path, { blob: blobs.get(path) ?? null, hash: hashes.get(path), time, untracked: head === null }];
  }));
}

/** Updates the baseline in place, by following the reflog from its mark to `head`. */
async function advance(baseline: Baseline, session: Session, view: GitView, head: string | null): Promise<void> {
  const { found, harmless } = baseline;
  const commits = new UnreportedCommits(
    baseline.committedEdits,
    baseline.rebase,
    view,
    new AcceptedVersions(session, found),
  );
  const { moves, mark } = await movesSince(view.repository, baseline.mark);
  await commits.follow(moves);
  const tree = commits.byPath.size + found.size + harmless.size > 0 ? await view.tree(head) : new Map<string, string>();
  const inHead = new Map<string, CommittedEdit>();
  for (const path of commits.byPath.keys()) {
    const edit = commits.unreported(path, tree.get(path) ?? null);
    if (edit) inHead.set(path, edit);
  }
  // Forget commits of a run's output. Otherwise the next run's output, once committed, would be compared with the file
  // as it was before any run.
  for (const path of await committedOutputs(session, view, inHead)) {
    commits.byPath.delete(path);
    inHead.delete(path);
  }
  for (const [path, entry] of found) {
    // Once HEAD has the content, the entry is needed only to tell which reports came before it.
    if (entry.blob === (tree.get(path) ?? null) && !wasEverReported(session, path)) found.delete(path);
    else if (tree.has(path) || commits.committed.has(path)) entry.untracked = false;
  }
  for (const [path, { blob }] of harmless) if (blob !== (tree.get(path) ?? null)) harmless.delete(path);
  Object.assign(baseline, { head, mark, rebase: commits.rebase, inHead });
}
