import { clip, oneLine } from "../../base/text.ts";
import type { Brief } from "../../core/brief.ts";
import type { Session } from "../../core/session.ts";
import { LIVE_RUNS } from "../execute/live_runs.ts";
import { commandLine } from "./run_record.ts";

export function runningBrief(session: Session): Brief<{ running: string[] }> {
  const running = session.fact(LIVE_RUNS).filter(({ alive }) => alive);
  const items = running.map(({ draft, actor }) =>
    `${draft.id} (${actor}): ${clip(oneLine(commandLine(draft.command)), 100)}`
  );
  const sections = items.length > 0 ? [{ urgency: 55, title: "Running:", items }] : [];
  return { facts: { running: running.map(({ draft }) => draft.id) }, sections };
}
