import { plural } from "../base/text.ts";
import { Tasks } from "../board/tasks/views.ts";
import * as field from "../core/fields.ts";
import { type LogEntry, logEntry } from "../core/log_entry.ts";
import { defineOperation } from "../core/operation.ts";
import { sessionAt } from "../core/replay.ts";
import type { LiveFact, Session } from "../core/session.ts";
import { currentBranch } from "../git/refs.ts";
import { scanChanges } from "../oversight/changes/scan.ts";
import { openDecisions } from "../oversight/decisions/list.ts";
import { type Lease, liveLeases } from "../sharing/leases.ts";
import { applyEvents } from "../store/ledger/ledger.ts";
import { activityLog, type Counts, isPersonsActivity } from "./activity.ts";

interface Worktree {
  branch: string | null;
  isUnreported(path: string): boolean;
}

const WORKTREE: LiveFact<Promise<Worktree>> = {
  async look(session) {
    const { git } = session.workspace;
    const unreported = new Set((await scanChanges(session)).map(({ path }) => path));
    return { branch: git ? await currentBranch(git) : null, isUnreported: (path) => unreported.has(path) };
  },
  // What an agent left counts until its next report.
  recall: () => Promise.resolve({ branch: null, isUnreported: () => true }),
};

/** Another machine, or to be exact another clone. `id` is the same for all that it holds at one time. */
type Machine = { id: string; login: string | null };

interface HeldTask {
  id: string;
  text: string;
  branch: string | null;
  /** Null for a task that is held in this clone. */
  machine: Machine | null;
}

interface AgentSummary extends Counts {
  name: string;
  is_person: boolean;
  branch: string | null;
  holds: HeldTask[];
  /** The ids of its open decisions. */
  waits_for: string[];
  last_action: LogEntry | null;
  left_unreported: string[];
  /** From 0 to 1: the files that it reported, among those and the ones that it left. Null if there are neither. */
  report_rate: number | null;
}

/** The leases that were taken in this clone. The past does not tell them from others. */
const LOCAL_LEASES: LiveFact<ReadonlyMap<string, Lease> | undefined> = {
  look: ({ workspace }) => liveLeases(workspace),
  recall: () => undefined,
};

async function listAgents(session: Session): Promise<AgentSummary[]> {
  const { ledger, home } = session.workspace;
  const siblings = session.unmerged(["*"]);
  // It reads every event, so only its totals are kept. Totals do not depend on the order.
  const activities = applyEvents(activityLog, structuredClone(session.fold(activityLog)), siblings);
  const [tasks, decisions, worktree] = await Promise.all([
    Tasks.load(session),
    openDecisions(session),
    session.fact(WORKTREE),
  ]);
  const held = Map.groupBy(tasks.held(), ({ id }) => tasks.leases.get(id)!.holder);
  const local = session.fact(LOCAL_LEASES);
  function holding({ id, text }: { id: string; text: string }): HeldTask {
    const { key, branch, login = null } = tasks.leases.get(id)!;
    const isElsewhere = local !== undefined && local.get(id)?.key !== key;
    return { id, text, branch, machine: isElsewhere ? { id: key, login } : null };
  }
  const latestFirst = Object.values(activities).sort((a, b) => b.last.clock - a.last.clock);
  return latestFirst.map((activity) => {
    const { name, counts, reportedFiles, last } = activity;
    const unmerged = siblings.findLast(({ id }) => id === last.id);
    const event = unmerged ?? ledger.newestFirst(last.clock, last.id).find(({ id }) => id === last.id);
    const left = activity.left.filter(worktree.isUnreported);
    const holds = (held.get(name) ?? []).map(holding);
    // A shared board has the events of every clone, so this worktree's branch says nothing of their authors.
    const sharedBranch = holds.find(({ machine }) => !machine)?.branch ?? activity.tookOn ?? null;
    return {
      name,
      is_person: isPersonsActivity(activity),
      branch: unmerged?.branch ?? (home?.settings.remote ? sharedBranch : worktree.branch),
      holds,
      waits_for: decisions.filter(({ asker }) => asker === name).map(({ id }) => id),
      last_action: event ? logEntry(event, session) : null,
      ...counts,
      left_unreported: left,
      report_rate: reportedFiles + left.length > 0 ? reportedFiles / (reportedFiles + left.length) : null,
    };
  });
}

function machineName({ login }: Machine): string {
  return login ? `on ${login}'s machine` : "on another machine";
}

function agentText(agent: AgentSummary): string {
  const { name, branch, holds, waits_for, last_action: last, runs, claims, refusals, report_rate } = agent;
  const counts = [plural(runs, "run"), plural(claims, "claim"), plural(refusals, "refusal")];
  if (report_rate !== null) counts.push(`${Math.round(100 * report_rate)}% reported`);
  const lines = [
    `${name}${agent.is_person ? " (a person)" : ""}${branch ? ` on ${branch}` : ""}: ${counts.join(", ")}`,
  ];
  for (const { id, text, machine } of holds) {
    lines.push(`  holds ${id}  ${text}${machine ? ` (${machineName(machine)})` : ""}`);
  }
  for (const id of waits_for) lines.push(`  waits for ${id}`);
  if (agent.left_unreported.length > 0) lines.push(`  left unreported: ${agent.left_unreported.join(", ")}`);
  if (last) lines.push(`  last, at ${last.time.slice(0, 19).replace("T", " ")}: ${last.type} ${last.summary}`);
  return lines.join("\n");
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
