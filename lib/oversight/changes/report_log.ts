import type { Session } from "../../core/session.ts";
import type { LedgerEvent } from "../../store/ledger/event.ts";
import type { Projection } from "../../store/ledger/ledger.ts";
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
  /** The first few paths that were still unreported afterwards. */
  left?: string[];
}

export type Report = ReportRecord & Pick<LedgerEvent, "actor" | "time">;

/** Oldest first. */
export const reportLog: Projection<Report[]> = {
  name: "reports",
  version: 1,
  types: [REPORT_FILED],
  initial: () => [],
  apply: (reports, { data, actor, time }) => void reports.push({ ...data as ReportRecord, actor, time }),
};

/** The latest report of a file that was made after `time`. */
export function reportSince(session: Session, path: string, time: string): Report | undefined {
  return session.fold(reportLog).findLast((report) =>
    report.time >= time && report.files.some((file) => file.path === path)
  );
}
