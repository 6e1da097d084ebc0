export const REPORT_MISSED = "report.missed";

/** The data of `report.missed`: an agent tried to stop with these files unreported. */
export interface Missed {
  paths: string[];
}
