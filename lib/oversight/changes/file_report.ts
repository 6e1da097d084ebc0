import { CockpitError } from "../../base/errors.ts";
import { shortList } from "../../base/fit.ts";
import { newId } from "../../base/ids.ts";
import { PATHS_NAMED_MAX } from "../../base/limits.ts";
import { isWithin } from "../../base/paths.ts";
import { didYouMean } from "../../base/suggest.ts";
import type { Session } from "../../core/session.ts";
import { typedPath } from "../../core/typed_path.ts";
import { CloneKeys, ensureCloneKey } from "../../evidence/inputs/clone_key.ts";
import { holdsSecrets } from "../../evidence/inputs/guessable.ts";
import { listTracked } from "../../git/listings.ts";
import type { Change } from "./impact.ts";
import { needsReport, reportPolicy } from "./policy.ts";
import { REPORT_FILED, type ReportedFile, type ReportRecord } from "./report_log.ts";
import { versionOfChanges } from "./seen.ts";
import { findUnreported } from "./unreported.ts";
import { keepForDiffs } from "./versions.ts";

const PLACEHOLDERS = /\.(example|sample|template)$/;

type Account = Pick<ReportRecord, "summary" | "why" | "next" | "task">;

interface ReportOptions {
  /** Measure from this ref, as `check --base` does. */
  base?: string;
  /** The version of the changes that the caller was shown. */
  seen?: string;
}

interface FiledReport {
  id: string;
  /** The changes that it covers. */
  reported: Change[];
  /** The claims that those changes broke. */
  broke: string[];
  /** The changes that are still unreported. */
  left: Change[];
}

/** Records a report of the present content of these files or folders. */
export async function fileReport(
  session: Session,
  typed: readonly string[],
  account: Account,
  { base, seen }: ReportOptions = {},
): Promise<FiledReport> {
  if (!session.workspace.git) {
    throw new CockpitError("refused", "Changes are tracked only in a git repository", "Run `git init` here first");
  }
  const paths = typed.map((path) => typedPath(session, path));
  const unreported = await findUnreported(session, { base });
  const covered = await changesNamed(session, paths, unreported, base);
  const reported = [...covered.values()];
  // The record binds to these very contents, so an edit that comes after this comparison stays unreported.
  if (seen !== undefined && seen !== versionOfChanges(reported)) {
    const hint = "Read the diff again, and report what it shows now";
    throw new CockpitError("conflict", "The files changed again after their diff was shown", hint);
  }
  const left = unreported.filter(({ path }) => !covered.has(path));
  const policy = await reportPolicy(session);
  const mayBeOwn = ({ by }: Change): boolean => by?.includes(session.actor.name) ?? true;
  const missed = left.filter((change) => needsReport(change, policy) && mayBeOwn(change));
  const broke = [...new Set(reported.flatMap((change) => change.broke))];
  const files = reported.flatMap(filesOf);
  const record: ReportRecord = {
    id: newId("report"),
    ...account,
    files: await publishable(session, files),
    ...broke.length > 0 && { broke },
    ...missed.length > 0 && { left: missed.slice(0, PATHS_NAMED_MAX).map(({ path }) => path) },
  };
  await session.write((transaction) => transaction.record(REPORT_FILED, record));
  await keepForDiffs(session, files.flatMap(({ path, hash }) => hash ? [[path, hash]] : []));
  return { id: record.id, reported, broke, left };
}

/** The changes at or below `paths`, by their own path. Throws if one of `paths` has none. */
async function changesNamed(
  session: Session,
  paths: string[],
  unreported: Change[],
  base: string | undefined,
): Promise<Map<string, Change>> {
  const named = new Map(paths.map((path) => [path, changesAt(path, unreported)]));
  const unchanged = (): string[] => paths.filter((path) => named.get(path)!.length === 0);
  if (unchanged().length > 0) {
    // A change that needs no report may still get one.
    const accepted = await findUnreported(session, { base, withAccepted: true });
    for (const path of unchanged()) named.set(path, changesAt(path, accepted));
  }
  if (unchanged().length > 0) throw nothingToReport(unchanged(), unreported);
  return new Map([...named.values()].flat().map((change) => [change.path, change]));
}

export function changesAt(place: string, changes: readonly Change[]): Change[] {
  return changes.filter(({ path, from }) => isWithin(place, path) || (from !== undefined && isWithin(place, from)));
}

function filesOf({ path, from, after, units }: Change): ReportedFile[] {
  const file = { path, ...after, ...units?.length && { units } };
  return from === undefined ? [file] : [{ path: from, blob: null }, file];
}

/** A file of secrets that git does not have is unlikely ever to be committed, so its hashes are keyed to this clone. */
async function publishable({ workspace }: Session, files: ReportedFile[]): Promise<ReportedFile[]> {
  const secret = files.map(({ path }) => path).filter((path) => holdsSecrets(path) && !PLACEHOLDERS.test(path));
  if (secret.length === 0) return files;
  const tracked = await listTracked(workspace.root, secret);
  await ensureCloneKey(workspace);
  const keys = new CloneKeys(workspace);
  return files.map((file) => {
    const { path, blob, hash } = file;
    if (!secret.includes(path) || tracked.includes(path)) return file;
    return { ...file, blob: blob && keys.keyed(blob), hash: hash && keys.keyed(hash) };
  });
}

function nothingToReport(paths: string[], unreported: readonly Change[]): CockpitError {
  const others = unreported.map(({ path }) => path);
  const hint = others.length > 0
    ? `${didYouMean(paths[0]!, others)}Unreported now: ${shortList(others)}`
    : "Nothing is unreported. Outputs of runs, and files that git ignores, need no report";
  const quoted = shortList(paths.map((path) => `"${path}"`));
  return new CockpitError("refused", `${quoted} did not change since the last report`, hint);
}
