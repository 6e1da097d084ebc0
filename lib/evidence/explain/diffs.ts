import { unifiedDiff } from "../../base/diff.ts";
import { hashBytes } from "../../base/hash.ts";
import { COPY_BYTES_MAX, DIFF_BYTES_MAX, DIFF_EDITS_MAX, DIFFED_FILES_MAX } from "../../base/limits.ts";
import { clip } from "../../base/text.ts";
import { cachedUnits } from "../../code/source_cache.ts";
import { findCommits } from "../../git/history.ts";
import { isObjectId, readCommitted } from "../../git/objects.ts";
import type { Evidence } from "../evidence.ts";
import { readCopy } from "../inputs/copies.ts";
import { recordedHash } from "../inputs/recorded_hash.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { ifReadable } from "../verdicts/result_files.ts";
import type { Reason } from "../verdicts/verdict.ts";

export interface FileDiff {
  path: string;
  /** Unified hunks, from the file as the run had it to the file now. */
  diff: string;
}

/** A file as a run had it, from this clone's copies or from git. It may have been committed only after the run. */
export async function oldBytes(
  { session: { workspace } }: Evidence,
  run: RunRecord,
  path: string,
  hash: string,
): Promise<Uint8Array | undefined> {
  const copy = readCopy(workspace.root, hash);
  if (copy || !workspace.git) return copy;
  const recent = await findCommits(workspace.root, { revisions: ["HEAD"], paths: [path], count: 10 });
  for (const commit of [run.commit, ...recent.map(({ id }) => id)].filter(isObjectId)) {
    const bytes = await readCommitted(workspace.root, commit, path);
    if (bytes && await hashBytes(bytes) === hash) return bytes;
  }
}

async function diffOf(evidence: Evidence, path: string, reasons: Reason[]): Promise<string | undefined> {
  const { root } = evidence.session.workspace;
  const { origin } = reasons[0]!;
  // The origin is a run, or a claim that cites this file.
  const citation = evidence.log.claims[origin]?.evidence.find((cited) => cited.path === path);
  const run = evidence.history.get(citation?.run ?? origin);
  const oldHash = run && recordedHash(root, run, path);
  const newHash = oldHash && await evidence.files.hashNow(path);
  if (!newHash) return undefined;
  const before = await oldBytes(evidence, run, path, oldHash);
  const after = before && await ifReadable(() => evidence.files.bytes(path, newHash));
  if (!before || !after || Math.max(before.length, after.length) > COPY_BYTES_MAX) return undefined;
  // Where only functions broke the run, edits elsewhere in the file are beside the point.
  const functions = reasons.every(({ unit }) => unit) ? (await cachedUnits(root, path, newHash))?.functions : undefined;
  const broken = reasons.map(({ unit }) => functions?.find(({ name }) => name === unit));
  const diff = await unifiedDiff(before, after, {
    context: 2,
    editsMax: DIFF_EDITS_MAX,
    keep: ({ newStart, newLines }) =>
      broken.some((unit) => !unit || (newStart <= unit.endLine && unit.line < newStart + newLines)),
  });
  const lines = diff?.split("\n").filter(Boolean) ?? [];
  return clip(lines.map((line) => clip(line, 300)).join("\n"), DIFF_BYTES_MAX);
}

/** What changed in the first few files that the reasons name, where the old text can still be found. */
export async function diffsFor(evidence: Evidence, reasons: Reason[]): Promise<FileDiff[]> {
  const diffs: FileDiff[] = [];
  for (const [path, found] of Map.groupBy(reasons, ({ path }) => path)) {
    if (path === null || diffs.length >= DIFFED_FILES_MAX) continue;
    const diff = await diffOf(evidence, path, found);
    if (diff) diffs.push({ path, diff });
  }
  return diffs;
}
