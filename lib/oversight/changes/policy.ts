import { readConfig } from "../../core/config.ts";
import * as field from "../../core/fields.ts";
import type { Session } from "../../core/session.ts";

/** Which changes someone must report: every one, or only those that break a claim on a value. */
export type ReportPolicy = "all" | "breaking";

const SETTINGS = { reports: field.optional(field.choice("Which changes need a report", ["all", "breaking"])) };

async function readPolicy({ workspace }: Session): Promise<ReportPolicy> {
  return (await readConfig(workspace, SETTINGS)).reports ?? "breaking";
}

export function reportPolicy(session: Session): Promise<ReportPolicy> {
  return session.once(readPolicy);
}

/** Whether an unreported change fails `check` and sends an agent back. Any other only shows until it is committed. */
export function needsReport({ broke }: { broke: readonly string[] }, policy: ReportPolicy): boolean {
  return policy === "all" || broke.length > 0;
}
