import { isoTime } from "../../base/clock.ts";
import { CockpitError } from "../../base/errors.ts";
import type { Session } from "../../core/session.ts";
import { mergeBase } from "../../git/refs.ts";
import type { Dirty, Status } from "../../git/status.ts";
import { statIfPresent } from "../../store/files.ts";
import { AcceptedVersions } from "./accepted_versions.ts";
import { currentBaseline, goneUntracked } from "./baseline.ts";
import { type Baseline, saveBaseline } from "./baseline_file.ts";
import { type Candidate, currentVersions } from "./current_versions.ts";
import { type GitView, gitViewOf } from "./git_view.ts";
import { type Incoming, incomingFiles } from "./incoming.ts";
import type { Version } from "./versions.ts";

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

/** What a scan measures from: the corrections to HEAD. */
type Start = Pick<Baseline, "found" | "inHead">;

/** The unreported changes, by path. There are none outside a git repository, or before `.context/` exists. */
export async function scanChanges(session: Session, options: ScanOptions = {}): Promise<FileChange[]> {
  const view = gitViewOf(session);
  if (!view) return [];
  if (!options.base && !options.withAccepted && !statIfPresent(session.workspace.context)) return [];
  const status = await view.status({ hookIndex: options.staged });
  const incoming = await incomingFiles(view, status.head);
  const start = options.base
    ? await startAt(view, options.base, status.head)
    : await startAtBaseline(session, view, status, incoming, options);
  const candidates = options.staged
    ? [...status.dirty].filter(([, { head, staged }]) => head !== staged)
    : [...new Map([...cleanCandidates(session, start), ...status.dirty])];
  // The conflict markers that a merge wrote are nobody's edit.
  const own = candidates.filter(([path, { conflicted }]) => !(conflicted && incoming.fromBoth.has(path)));
  if (own.length === 0) return [];

  const accepted = new AcceptedVersions(session, start.found);
  const current = await currentVersions(own, session, view, options.staged);
  const changes = own.flatMap(([path, dirty]): FileChange[] => {
    const after = current.get(path);
    const versions = versionsAccepted([path, dirty], start, incoming, accepted);
    if (!after || versions.some((version) => accepted.isSame(version, after))) return [];
    const before = versions.at(-1)!;
    const onlyStaged = options.staged && dirty.edited;
    const committed = !status.dirty.has(path) && start.inHead.has(path);
    return [{ path, kind: kindOfChange(before, after), from: dirty.from, before, after, onlyStaged, committed }];
  });
  return pairRenames(changes).sort((a, b) => a.path < b.path ? -1 : 1);
}

/** The contents that this file may have without a report, oldest first. */
function versionsAccepted(
  [path, { head, staged }]: Candidate,
  start: Start,
  incoming: Incoming,
  accepted: AcceptedVersions,
): Version[] {
  const edit = start.inHead.get(path);
  const found = start.found.get(path);
  let base = head;
  if (edit && !accepted.covers(path, edit.before, edit.blob)) base = edit.before;
  else if (found?.untracked) base = found.blob;
  const versions = accepted.since(path, base);
  const merged = incoming.fromBoth.has(path) ? staged : incoming.fromTheirs.get(path);
  if (merged !== undefined && merged !== head) versions.push(...accepted.since(path, merged));
  return versions;
}

function kindOfChange(before: Version, after: Version): FileChange["kind"] {
  if (after.blob === null) return "deleted";
  return before.blob === null ? "added" : "edited";
}

async function startAtBaseline(
  session: Session,
  view: GitView,
  status: Status,
  incoming: Incoming & { isSquash: boolean },
  { withAccepted }: ScanOptions,
): Promise<Start> {
  const baseline = await currentBaseline(session, view, status);
  if (incoming.isSquash) acceptSquash(session, baseline, status.dirty, incoming);
  if (!withAccepted || !status.head) return baseline;
  return { found: new Map(), inHead: new Map([...baseline.harmless, ...baseline.inHead]) };
}

/** A clone made for CI has the main branch only under its remote's name. */
async function adviceOnBase(top: string, ref: string): Promise<string> {
  const fetched = `origin/${ref}`;
  if (await mergeBase(top, fetched, "HEAD")) return `Did you mean "${fetched}"?`;
  return "Name a branch or commit that shares history with HEAD; in a shallow clone, fetch that history first";
}

async function startAt(view: GitView, ref: string, head: string | null): Promise<Start> {
  const from = await mergeBase(view.repository.top, ref, "HEAD");
  if (!from || !head) {
    const hint = await adviceOnBase(view.repository.top, ref);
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
function cleanCandidates({ workspace }: Session, start: Start): Candidate[] {
  const clean = (path: string, blob: Version["blob"]): Candidate => [path, { head: blob, staged: blob, edited: false }];
  return [
    ...goneUntracked(workspace, start).map((path) => clean(path, null)),
    ...[...start.inHead].map(([path, { blob }]) => clean(path, blob)),
  ];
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
