import { VERSIONS_PER_FILE_MAX } from "../../base/limits.ts";
import type { Session } from "../../core/session.ts";
import type { BlobId } from "../../git/objects.ts";
import type { Projection } from "../../store/ledger/ledger.ts";
import { REPORT_FILED } from "./report_log.ts";
import type { Version } from "./versions.ts";

/** Content that was there when cockpit came, or that cockpit wrote itself. */
export interface Found extends Version {
  time: string;
  /** Git does not have the file, so only this entry can show that it was deleted. */
  untracked?: boolean;
}

/** The latest reported contents of each file. The slash keeps a file called "constructor" from meeting a member. */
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

/** The contents of each file that someone has answered for: those found, and those reported. */
export class Accounts {
  constructor(private readonly session: Session, private readonly found: ReadonlyMap<string, Found>) {}

  /**
   * `base`, and what was accounted for after it, oldest first. Earlier reports do not count: quietly putting back last
   * month's code is a change like any other.
   */
  since(path: string, base: BlobId): Version[] {
    const versions = [...this.session.fold(reportedVersions)[`/${path}`] ?? []];
    const found = this.found.get(path);
    if (found) versions.splice(versions.findLastIndex(({ time }) => time <= found.time) + 1, 0, found);
    const start = versions.findLastIndex(({ blob }) => blob === base);
    return start < 0 ? [{ blob: base }, ...versions] : versions.slice(start);
  }

  covers(path: string, base: BlobId, blob: BlobId): boolean {
    return this.since(path, base).some((version) => version.blob === blob);
  }
}
