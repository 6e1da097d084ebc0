import { isoTime } from "../../base/clock.ts";
import { CockpitError } from "../../base/errors.ts";
import { hashBytes } from "../../base/hash.ts";
import { DIFF_FILE_BYTES_MAX } from "../../base/limits.ts";
import type { Session } from "../../core/session.ts";
import { readSmallBlobs } from "../../git/objects.ts";
import { mergeBase } from "../../git/refs.ts";
import type { Dirty } from "../../git/status.ts";
import { statIfPresent } from "../../store/files.ts";
import { AcceptedVersions } from "./accepted_versions.ts";
import { type Baseline, currentBaseline, goneUntracked, saveBaseline } from "./baseline.ts";
import { type GitView, gitViewOf } from "./git_view.ts";
import { type Incoming, incomingFiles } from "./incoming.ts";
import { beingWritten, leftByRuns } from "./run_outputs.ts";
import { blobsOnDisk, hashesOnDisk, isSameContent, type Version } from "./versions.ts";

/** A file whose content nobody has reported. */
export interface FileChange {
  path: string;
  kind: "edited" | "added" | "deleted" | "renamed";
  /** The old name of a renamed file. */
  from?: string;
  /** The last accepted content. */
  before: Version;
  after: Version;
  /** `after` is staged, and the file on disk differs from it. */
  onlyStaged?: boolean;
  /** HEAD holds `after`. */
  committed: boolean;
}

export interface ScanOptions {
  /** Measure from where HEAD parted from this ref, in place of the worktree's baseline. */
  base?: string;
  /** Judge what the commit in progress holds, in place of the disk. */
  staged?: boolean;
  /** Also count the edits that were accepted without a report: the harmless ones, and those from before cockpit. */
  withAccepted?: boolean;
}

type Start = Pick<Baseline, "found" | "inHead">;

/** The unreported changes, by path. There are none outside a git repository, or before `.context/` exists. */
export async function scanChanges(session: Session, options: ScanOptions = {}): Promise<FileChange[]> {
  const view = gitViewOf(session.workspace);
  if (!view || !(options.base || options.withAccepted || statIfPresent(session.workspace.context))) return [];
  const status = await view.status({ hookIndex: options.staged });
  const incoming = await incomingFiles(view, status.head);
  let start: Start;
  if (options.base) start = await startAt(view, options.base, status.head);
  else {
    const baseline = await currentBaseline(session, view, status);
    if (incoming.isSquash) acceptSquash(session, baseline, status.dirty, incoming);
    start = options.withAccepted && status.head
      ? { found: new Map(), inHead: new Map([...baseline.harmless, ...baseline.inHead]) }
      : baseline;
  }
  const candidates = options.staged
    ? [...status.dirty].filter(([, { head, staged }]) => head !== staged)
    : [...new Map([...cleanCandidates(session, start), ...status.dirty])];
  const own = candidates.filter(([path, { conflicted }]) => !(conflicted && incoming.fromBoth.has(path)));
  if (own.length === 0) return [];

  const accepted = new AcceptedVersions(session, start.found);
  const contents = await contentsOf(own, session, view, options.staged);
  const changes = own.flatMap(([path, { head, staged, from, edited }]): FileChange[] => {
    const after = contents.get(path);
    const [edit, found] = [start.inHead.get(path), start.found.get(path)];
    const isUnreported = edit && !accepted.covers(path, edit.before, edit.blob);
    const versions = accepted.since(path, isUnreported ? edit.before : found?.untracked ? found.blob : head);
    const brought = incoming.fromBoth.has(path) ? staged : incoming.fromTheirs.get(path);
    if (brought !== undefined && brought !== head) versions.push(...accepted.since(path, brought));
    if (!after || versions.some((version) => isSameContent(version, after))) return [];
    const before = versions.at(-1)!;
    const kind = after.blob === null ? "deleted" : before.blob === null ? "added" : "edited";
    return [{
      path,
      kind,
      from,
      before,
      after,
      onlyStaged: options.staged && edited,
      committed: !status.dirty.has(path) && !!edit,
    }];
  });
  return pairRenames(changes).sort((a, b) => a.path < b.path ? -1 : 1);
}

async function startAt(view: GitView, ref: string, head: string | null): Promise<Start> {
  const from = await mergeBase(view.repository.top, ref, "HEAD");
  if (!from || !head) {
    const hint = "Name a branch or commit that shares history with HEAD; in a shallow clone, fetch that history first";
    throw new CockpitError("not_found", `Cannot find where HEAD parted from "${ref}"`, hint);
  }
  const changes = await view.changes([{ from, to: head }]);
  return { found: new Map(), inHead: new Map(changes.map(([path, before, blob]) => [path, { before, blob }])) };
}

/**
 * Accepts what a squash merge brings in. This must happen before it is committed, since the reflog then shows it as an
 * ordinary commit.
 */
function acceptSquash({ workspace }: Session, baseline: Baseline, dirty: Map<string, Dirty>, incoming: Incoming): void {
  for (const [path, { head, staged: blob }] of dirty) {
    const isBrought = incoming.fromBoth.has(path) ? !baseline.inHead.has(path) : incoming.fromTheirs.get(path) === blob;
    if (!isBrought || blob === head || baseline.committedEdits.get(path)?.some((edit) => edit.blob === blob)) continue;
    baseline.found.set(path, { blob, time: isoTime(workspace.nowMs()) });
  }
  saveBaseline(workspace, baseline);
}

/** Files that `git status` omits: committed without a report, or deleted without ever having been added. */
function cleanCandidates({ workspace }: Session, start: Start): [string, Dirty][] {
  return [...goneUntracked(workspace, start).map((path) => [path, { blob: null }] as const), ...start.inHead]
    .map(([path, { blob }]) => [path, { head: blob, staged: blob, edited: false }]);
}

/** The content of each candidate. Runs' outputs are dropped first, so that git does not have to hash them. */
async function contentsOf(candidates: [string, Dirty][], session: Session, view: GitView, staged = false) {
  const { inIndex = [], onDisk = [] } = Object.groupBy(
    candidates,
    ([, { edited, gone }]) => staged && edited ? "inIndex" : gone ? "nowhere" : "onDisk",
  );
  const hashes = await hashesOnDisk(session, onDisk.map(([path]) => path));

  const stagedBytes = await readSmallBlobs(
    view.repository.top,
    inIndex.flatMap(([, { staged }]) => staged ?? []),
    DIFF_FILE_BYTES_MAX,
  );
  for (const [path, { staged }] of inIndex) {
    const bytes = stagedBytes.get(staged!);
    // Runs record SHA-256, not git's ids. So a staged file too large to read matches no output, and counts as changed.
    if (staged) hashes.set(path, bytes ? await hashBytes(bytes) : staged);
  }
  const isOutput = leftByRuns(session);
  const others = candidates.filter(([path]) => !isOutput(path, hashes.get(path)));
  const unfinished = await beingWritten(session, others.map(([path]) => path));
  const rest = others.filter(([path]) => !unfinished.has(path));
  const unhashed = rest.filter(([path, { edited }]) => !staged && edited && hashes.has(path));
  const blobs = await blobsOnDisk(session, view, unhashed.map(([path]) => [path, hashes.get(path)!]));
  return new Map(rest.map(([path, dirty]): [string, Version] => {
    return [path, { blob: staged || !dirty.edited ? dirty.staged : blobs.get(path) ?? null, hash: hashes.get(path) }];
  }));
}

/** A deletion and an addition are one rename if the content is the same, or if git says so. */
function pairRenames(changes: FileChange[]): FileChange[] {
  const deleted = new Map(changes.filter(({ kind }) => kind === "deleted").map((change) => [change.path, change]));
  const byContent = Map.groupBy(deleted.values(), ({ before }) => before.blob);
  const paired = changes.map(({ from, ...change }): FileChange => {
    if (change.kind !== "added") return change;
    const old = deleted.get(from ?? byContent.get(change.after.blob)?.pop()?.path ?? "");
    if (!old) return change;
    deleted.delete(old.path);
    return {
      ...change,
      kind: "renamed",
      from: old.path,
      before: old.before,
      committed: change.committed && old.committed,
    };
  });
  return paired.filter(({ kind, path }) => kind !== "deleted" || deleted.has(path));
}
