import type { Session } from "../../core/session.ts";
import type { BlobId } from "./git_view.ts";
import { reportLog } from "./report_log.ts";
import type { Version } from "./versions.ts";

/** Content that was there when cockpit came, or that cockpit wrote itself. */
export interface Found extends Version {
  time: string;
  /** Git does not have the file, so only this entry can show that it was deleted. */
  untracked?: boolean;
}

/** The contents of each file that someone has answered for: those found, and those reported. */
export class Accounts {
  private reported: Map<string, (Version & { time: string })[]> | undefined;

  constructor(private readonly session: Session, private readonly found: ReadonlyMap<string, Found>) {}

  /**
   * `base`, and what was accounted for after it, oldest first. Earlier reports do not count: quietly putting back last
   * month's code is a change like any other.
   */
  since(path: string, base: BlobId): Version[] {
    const versions = this.reports().get(path)?.slice() ?? [];
    const found = this.found.get(path);
    if (found) versions.splice(versions.findLastIndex(({ time }) => time <= found.time) + 1, 0, found);
    const start = versions.findLastIndex(({ blob }) => blob === base);
    return start < 0 ? [{ blob: base }, ...versions] : versions.slice(start);
  }

  covers(path: string, base: BlobId, blob: BlobId): boolean {
    return this.since(path, base).some((version) => version.blob === blob);
  }

  private reports() {
    return this.reported ??= Map.groupBy(
      this.session.fold(reportLog).flatMap(({ files, time }) => files.map((file) => ({ ...file, time }))),
      ({ path }) => path,
    );
  }
}
