import { plural } from "../../base/text.ts";
import { Tasks } from "../../board/tasks/views.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { sessionAt } from "../../core/replay.ts";
import type { Session } from "../../core/session.ts";
import { currentBranch } from "../../git/repository.ts";
import type { ReportRecord } from "../../oversight/changes/report_log.ts";
import { scanChanges } from "../../oversight/changes/scan.ts";
import { AUTOMATIC_ASKER } from "../../oversight/decisions/awaited.ts";
import { openDecisions } from "../../oversight/decisions/list.ts";
import { foldWithSiblings } from "../../oversight/with_siblings.ts";
import type { LedgerEvent } from "../../store/ledger/event.ts";
import type { Projection } from "../../store/ledger/ledger.ts";
import { logEntry } from "../history/log.ts";
import { type Missed, REPORT_MISSED } from "./hooks/missed.ts";

const COUNTED = {
  "run.recorded": "runs",
  "claim.recorded": "claims",
  "task.done": "tasks_done",
  "report.filed": "reports",
  "refused": "refusals",
} as const;

interface Activity {
  name: string;
  counts: Record<typeof COUNTED[keyof typeof COUNTED], number>;
  reportedFiles: number;
  /** What was unreported when it last reported or was stopped by its hook. */
  left: string[];
  last: Pick<LedgerEvent, "id" | "clock">;
}

const activityLog: Projection<Record<string, Activity>> = {
  name: "activity",
  version: 1,
  types: ["*"],
  initial: () => ({}),
  apply(log, { id, clock, actor, type, data }) {
    if (actor === AUTOMATIC_ASKER) return;
    // The prefix keeps a name such as "constructor" from meeting a member of every object.
    const activity = log[`@${actor}`] ??= {
      name: actor,
      counts: { runs: 0, claims: 0, tasks_done: 0, reports: 0, refusals: 0 },
      reportedFiles: 0,
      left: [],
      last: { id, clock },
    };
    if (Object.hasOwn(COUNTED, type)) activity.counts[COUNTED[type as keyof typeof COUNTED]]++;
    if (clock > activity.last.clock) activity.last = { id, clock };
    if (type === REPORT_MISSED) activity.left = (data as Missed).paths;
    if (type !== "report.filed") return;
    activity.reportedFiles += (data as ReportRecord).files.length;
    activity.left = (data as ReportRecord).left ?? [];
  },
};

async function listAgents(session: Session) {
  const { git, ledger } = session.workspace;
  const [activities, tasks, decisions, siblings, changes, ownBranch] = await Promise.all([
    foldWithSiblings(session, activityLog),
    Tasks.load(session),
    openDecisions(session),
    session.unmerged(),
    session.past ? [] : scanChanges(session),
    git && !session.past ? currentBranch(git) : null,
  ]);
  const unreported = new Set(changes.map(({ path }) => path));
  const held = Map.groupBy(tasks.held(), ({ id }) => tasks.leases.get(id)!.holder);
  return Object.values(activities).sort((a, b) => b.last.clock - a.last.clock).map((activity) => {
    const { name, counts, reportedFiles, last } = activity;
    const abroad = siblings.findLast(({ id }) => id === last.id);
    const event = abroad ?? ledger.newestFirst(last.clock).find(({ id }) => id === last.id);
    const left = session.past ? activity.left : activity.left.filter((path) => unreported.has(path));
    return {
      name,
      branch: abroad?.branch ?? ownBranch,
      holds: (held.get(name) ?? []).map(({ id, text }) => ({ id, text, branch: tasks.leases.get(id)!.branch })),
      waits_for: decisions.filter(({ asker }) => asker === name).map(({ id }) => id),
      last_action: event ? logEntry(event, session) : null,
      ...counts,
      left_unreported: left,
      /** From 0 to 1: the files that it reported, among those and the ones that it left. Null if there are neither. */
      report_rate: reportedFiles + left.length > 0 ? reportedFiles / (reportedFiles + left.length) : null,
    };
  });
}

function agentText(agent: Awaited<ReturnType<typeof listAgents>>[number]): string {
  const { name, branch, holds, waits_for, last_action: last, runs, claims, refusals, report_rate } = agent;
  const counts = [plural(runs, "run"), plural(claims, "claim"), plural(refusals, "refusal")];
  if (report_rate !== null) counts.push(`${Math.round(100 * report_rate)}% reported`);
  return [
    `${name}${branch ? ` on ${branch}` : ""}: ${counts.join(", ")}`,
    ...holds.map(({ id, text }) => `  holds ${id}  ${text}`),
    ...waits_for.map((id) => `  waits for ${id}`),
    ...agent.left_unreported.length > 0 ? [`  left unreported: ${agent.left_unreported.join(", ")}`] : [],
    ...last ? [`  last, at ${last.time.slice(0, 19).replace("T", " ")}: ${last.type} ${last.summary}`] : [],
  ].join("\n");
}

export const agents = defineOperation({
  name: "agents",
  summary: "Show what each agent holds and has done, the latest to act first",
  effect: "read",
  input: {
    name: field.optional(field.id("Only this one")),
    at: field.optional(field.id("An event: count up to it")),
  },
  pages: ["agents"],
  cli: { positional: ["name"], example: "cockpit agents" },
  mcp: { tool: "cockpit_agents", set: "all", omit: ["at"] },
  async run({ name, at }, session) {
    const all = await listAgents(sessionAt(session, at));
    return { agents: all.filter((agent) => !name || agent.name.toLowerCase() === name.toLowerCase()) };
  },
  render: ({ agents }) => agents.map(agentText).join("\n") || "No agents to show.",
});
