import { shortList } from "../../base/fit.ts";
import type { RecordKind } from "../../core/record_kind.ts";
import type { Session } from "../../core/session.ts";
import type { LedgerEvent } from "../../store/ledger/event.ts";
import type { Version } from "./versions.ts";

export const REPORT_FILED = "report.filed";

export interface ReportedFile extends Version {
  path: string;
  units?: string[];
}

/** The data of `report.filed`. A deleted file, and the old name of a renamed one, have a null `blob`. */
export interface ReportRecord {
  id: string;
  summary: string;
  why: string;
  next?: string;
  task?: string;
  files: ReportedFile[];
  /** The claims that the changes broke. */
  broke?: string[];
  /** The first few paths that still needed a report afterwards. */
  left?: string[];
}

export type Report = ReportRecord & Pick<LedgerEvent, "actor" | "time">;

declare module "../../store/ledger/event.ts" {
  interface EventData {
    "report.filed": ReportRecord;
    /** An agent tried to stop with these files unreported. */
    "report.missed": { paths: string[] };
  }
}

/** Oldest first. */
export const reportLog: RecordKind<Report[], "report."> = {
  name: "reports",
  version: 1,
  idPrefix: "report",
  scope: "tree",
  types: ["report."],
  fleeting: ["report.missed"],
  // A report only describes a change, so it may be removed when that change is undone.
  expendable: (removed) => removed.filter(({ type }) => type === REPORT_FILED),
  initial: () => [],
  apply(reports, { type, data, actor, time }) {
    if (type === REPORT_FILED) reports.push({ ...data, actor, time });
  },
  describe({ type, data }) {
    if (type === "report.missed") return `Stopped by its hook for ${shortList(data.paths, 3)}`;
    return `${data.id}: ${data.summary} (${shortList(data.files.map(({ path }) => path), 3) || "no files"})`;
  },
};

/** The latest report of any of these files that was made after `time`. */
export function reportSince(session: Session, paths: readonly string[], time: string): Report | undefined {
  return session.fold(reportLog).findLast((report) =>
    report.time >= time && report.files.some(({ path }) => paths.includes(path))
  );
}
