import { AGENT_CLIENTS, requireCommandLine } from "../agents/hooks/protocol.ts";
import { nameSections } from "../agents/names/name_agent.ts";
import { BRIEF_BYTES_MAX } from "../base/limits.ts";
import { boardBrief } from "../board/brief.ts";
import { checksBrief } from "../checks/brief.ts";
import { defineOperation } from "../core/operation.ts";
import { sessionAt } from "../core/replay.ts";
import { Session } from "../core/session.ts";
import { evidenceBrief } from "../evidence/overview.ts";
import { runningBrief } from "../evidence/runs/brief.ts";
import { oversightBrief } from "../oversight/overview.ts";
import { planBrief } from "../plan/view.ts";
import { findingsBrief } from "../review/brief.ts";
import { sharingBrief } from "../share/brief.ts";
import { lostBrief } from "../sharing/lost_report.ts";
import { recheckSiblings } from "../sharing/siblings.ts";
import { threadsBrief } from "../threads/brief.ts";
import { renderBrief } from "./brief.ts";
import { damageBrief } from "./ledger_damage.ts";
import * as field from "../core/fields.ts";

const BRIEFS = [
  boardBrief,
  checksBrief,
  runningBrief,
  evidenceBrief,
  oversightBrief,
  planBrief,
  findingsBrief,
  threadsBrief,
  damageBrief,
  lostBrief,
  sharingBrief,
] as const;

type Facts = Awaited<ReturnType<typeof BRIEFS[number]>>["facts"];
type Merged<Union> = (Union extends unknown ? (part: Union) => void : never) extends (whole: infer Whole) => void
  ? Whole
  : never;

/** Every feature's facts, and their summary as text. */
export type Overview = Merged<Facts> & { brief: string };

export async function overview(session: Session): Promise<Overview> {
  // Each in a promise of its own: if one threw at once, the failure of an earlier one would go unhandled.
  const briefs = await Promise.all(BRIEFS.map(async (brief) => await brief(session)));
  const sections = [...nameSections(session), ...briefs.flatMap(({ sections }) => sections)];
  const brief = renderBrief(sections, session.frontEnd.spelling, BRIEF_BYTES_MAX);
  return Object.assign({}, ...briefs.map(({ facts }) => facts), { brief });
}

export const status = defineOperation({
  name: "status",
  summary: "Brief you on what needs attention, most urgent first",
  effect: "read",
  input: {
    at: field.optional(field.id("An event: give the state as it was just after it")),
    line: field.flag("Print one short line, for a status bar"),
    no_record: field.flag("Reply sooner, and leave it to a later call to record breaks and raise their questions"),
    hook: field.optional(field.choice("Act as this client's start hook", AGENT_CLIENTS)),
  },
  cli: { example: "cockpit status" },
  mcp: {
    tool: "cockpit_overview",
    set: "always",
    description: "What needs attention, and the next call. Call first, unless already shown",
    omit: ["at", "line", "no_record", "hook"],
  },
  async run({ at, line, no_record, hook }, session): Promise<Overview & { output?: string }> {
    await recheckSiblings(session);
    if (!hook) {
      const present = no_record ? new Session(session.caller, { ...session.call, recordsNothing: true }) : session;
      const result = await overview(sessionAt(present, at));
      return line ? { ...result, output: (await import("./status_line.ts")).statusLine(result) } : result;
    }
    requireCommandLine(session);
    const { onSessionStart } = await import("../agents/hooks/turn.ts");
    let result: Overview | undefined;
    const output = await onSessionStart(session, hook, async (agent) => {
      result = await overview(agent);
      return result.brief;
    });
    return { ...result ?? await overview(session), output };
  },
  render: ({ brief, output }) => output ?? brief,
});
