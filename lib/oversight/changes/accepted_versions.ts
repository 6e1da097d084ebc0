import { VERSIONS_PER_FILE_MAX } from "../../base/limits.ts";
import type { Session } from "../../core/session.ts";
import { CloneKeys, isKeyed } from "../../evidence/inputs/clone_key.ts";
import type { BlobId } from "../../git/objects.ts";
import type { Projection } from "../../store/ledger/ledger.ts";
import { REPORT_FILED } from "./report_log.ts";
import type { Version } from "./versions.ts";

/** Content that needs no report: it was there before cockpit was first used, cockpit wrote it, or it broke nothing. */
export interface Found extends Version {
  time: string;
  /** Git does not have the file, so only this entry can show that it was deleted. */
  untracked?: boolean;
}

/**
 * The latest reported contents of each file. Keys start with a slash, so that a file called "constructor" is not
 * mistaken for a property of every object.
 */
const reportedVersions: Projection<Record<string, (Version & { time: string })[]>, "report.filed"> = {
  name: "reported-versions",
  version: 1,
  types: [REPORT_FILED],
  initial: () => ({}),
  apply(byPath, { data, time }) {
    for (const { path, blob, hash } of data.files) {
      byPath[`/${path}`] = [...byPath[`/${path}`] ?? [], { blob, hash, time }].slice(-VERSIONS_PER_FILE_MAX);
    }
  },
};

export function wasEverReported(session: Session, path: string): boolean {
  return `/${path}` in session.fold(reportedVersions);
}

/** The contents of each file that do not count as unreported: those found at the start, and those reported since. */
export class AcceptedVersions {
  constructor(private readonly session: Session, private readonly found: ReadonlyMap<string, Found>) {}

  /**
   * `base` and the versions accepted after it, oldest first. Earlier reports do not count: putting back last month's
   * code is a change like any other.
   */
  since(path: string, base: BlobId): Version[] {
    const versions = [...this.session.fold(reportedVersions)[`/${path}`] ?? []];
    const found = this.found.get(path);
    if (found) {
      const lastEarlier = versions.findLastIndex(({ time }) => time <= found.time);
      versions.splice(lastEarlier + 1, 0, found);
    }
    const start = versions.findLastIndex((version) => this.isSame(version, { blob: base }));
    return start < 0 ? [{ blob: base }, ...versions] : versions.slice(start);
  }

  covers(path: string, base: BlobId, blob: BlobId): boolean {
    return this.since(path, base).some((version) => this.isSame(version, { blob }));
  }

  /** The report of a secret file has keyed hashes. */
  isSame(accepted: Version, other: Version): boolean {
    const { blob, hash } = accepted;
    if (!blob || !isKeyed(blob)) return blob === other.blob || (hash !== undefined && hash === other.hash);
    return new CloneKeys(this.session.workspace).matches(blob, other.blob ?? undefined);
  }
}
