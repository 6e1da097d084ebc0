import { unifiedDiff } from "../../base/diff.ts";
import { COPY_BYTES_MAX, DIFF_EDITS_MAX } from "../../base/limits.ts";
import type { VouchedChange } from "../claims/vouch_record.ts";
import type { Evidence } from "../evidence.ts";
import { holdsSecrets } from "../inputs/guessable.ts";
import { pathOfName } from "../verdicts/pins.ts";
import { ifReadable } from "../verdicts/result_files.ts";
import { type FileDiff, oldBytes } from "./diffs.ts";

/** Where there are no lines to show, `diff` says why, in brackets. */
export interface VouchedDiff extends FileDiff {
  /** It is a small text, whose lines a person should have been shown. */
  lost?: true;
}

function isSmallText(bytes: Uint8Array | undefined): bytes is Uint8Array {
  return bytes !== undefined && bytes.length <= COPY_BYTES_MAX && !bytes.includes(0);
}

/** A lock file has no `before`, since the run recorded a hash of only some of its lines. */
function kindOfChange({ before, after }: VouchedChange, isLockFile: boolean): "deleted" | "new" | "changed" {
  if (after === undefined) return "deleted";
  return before === undefined && !isLockFile ? "new" : "changed";
}

/** The whole diff of a file that a person vouches for. */
export async function vouchedDiff(evidence: Evidence, change: VouchedChange): Promise<VouchedDiff> {
  const path = pathOfName(change.path, await evidence.present());
  const run = evidence.history.get(change.run);
  if (path === undefined || !run) {
    return { path: path ?? "a git-ignored file", diff: "(not in this clone)", lost: true };
  }
  const bytesOf = async (hash: string | undefined): Promise<Uint8Array | undefined> =>
    hash === undefined
      ? new Uint8Array()
      : await ifReadable(() => evidence.files.bytes(path, hash)) ?? await oldBytes(evidence, run, path, hash);
  const isLockFile = run.toolchain?.pins?.[path] !== undefined;
  const what = kindOfChange(change, isLockFile);
  if (holdsSecrets(path)) return { path, diff: `(${what}; it holds secrets, so its lines are not shown)` };
  if (isLockFile) return { path, diff: `(${what} in its lines on the packages that the run loaded)` };
  const before = await bytesOf(change.before);
  const after = await bytesOf(change.after);
  if (what === "changed" && !before && isSmallText(after)) {
    return { path, diff: "(changed; this worktree lacks the old text)", lost: true };
  }
  if (!isSmallText(before) || !isSmallText(after)) {
    return { path, diff: `(${what}; it is binary or too large to show)` };
  }
  const diff = await unifiedDiff(before, after, { context: 2, editsMax: DIFF_EDITS_MAX });
  if (diff === undefined) return { path, diff: `(${what} in too many lines to show)`, lost: true };
  return { path, diff: diff.trim() || `(${what})` };
}
