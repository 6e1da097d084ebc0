import { plural } from "../base/text.ts";
import { Tasks } from "../board/tasks/views.ts";
import * as field from "../core/fields.ts";
import { FRONT_ENDS } from "../core/front_end.ts";
import { logEntry } from "../core/log_entry.ts";
import { defineOperation } from "../core/operation.ts";
import { AUTOMATIC_ACTOR } from "../core/record_kind.ts";
import { sessionAt } from "../core/replay.ts";
import type { LiveFact, Session } from "../core/session.ts";
import { currentBranch } from "../git/refs.ts";
import { scanChanges } from "../oversight/changes/scan.ts";
import { openDecisions } from "../oversight/decisions/list.ts";
import { loginName } from "../platform/user.ts";
import { type Lease, liveLeases } from "../sharing/leases.ts";
import type { EventType, LedgerEvent } from "../store/ledger/event.ts";
import { applyEvents, type Projection } from "../store/ledger/ledger.ts";

type Count = "runs" | "claims" | "tasks_done" | "reports" | "refusals";

const COUNTED = new Map<EventType, Count>([
  ["run.recorded", "runs"],
  ["claim.recorded", "claims"],
  ["task.done", "tasks_done"],
  ["report.filed", "reports"],
  ["refused", "refusals"],
]);

interface Activity {
  name: string;
  counts: Record<Count, number>;
  reportedFiles: number;
  /** What was unreported when it last reported or was stopped by its hook. */
  left: string[];
  last: Pick<LedgerEvent, "id" | "clock">;
  /** It has called a tool, which no person does. */
  usedTools?: boolean;
  /** It has used the web board or answered a decision, which people do. */
  actedAsPerson?: boolean;
  /** The branch on which it last took a task. */
  tookOn?: string;
}

const activityLog: Projection<Record<string, Activity>, "*"> = {
  name: "activity",
  version: 2,
  types: ["*"],
  initial: () => ({}),
  apply(log, { id, clock, actor, via, type, data }) {
    if (actor === AUTOMATIC_ACTOR) return;
    // The prefix keeps a name such as "constructor" from being mistaken for a property of every object.
    const activity = log[`@${actor}`] ??= {
      name: actor,
      counts: { runs: 0, claims: 0, tasks_done: 0, reports: 0, refusals: 0 },
      reportedFiles: 0,
      left: [],
      last: { id, clock },
    };
    const count = COUNTED.get(type);
    if (count) activity.counts[count]++;
    if (clock > activity.last.clock) activity.last = { id, clock };
    const usedBy = FRONT_ENDS[via]?.usedBy;
    // An answer in a client's form comes through that client's server, under the person's name.
    if (type === "decision.answered" || usedBy === "people") activity.actedAsPerson = true;
    else if (usedBy === "agents") activity.usedTools = true;
    if (type === "task.taken") activity.tookOn = data.branch;
    if (type === "report.missed") activity.left = data.paths;
    if (type !== "report.filed") return;
    activity.reportedFiles += data.files.length;
    activity.left = data.left ?? [];
  },
};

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

/** Events do not say whether a person made them, so this goes by what the actor has done. */
function isPersonsActivity({ name, usedTools, actedAsPerson }: Activity): boolean {
  return !usedTools && (actedAsPerson === true || name === loginName());
}

/** Another machine, or to be exact another clone. `id` is the same for all that it holds at one time. */
type Machine = { id: string; login: string | null };

/** The leases that were taken in this clone. The past does not tell them from others. */
const LOCAL_LEASES: LiveFact<ReadonlyMap<string, Lease> | undefined> = {
  look: ({ workspace }) => liveLeases(workspace),
  recall: () => undefined,
};

async function listAgents(session: Session) {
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
  function holding(
    { id, text }: { id: string; text: string },
  ): { id: string; text: string; branch: string | null; machine: Machine | null } {
    const { key, branch, login = null } = tasks.leases.get(id)!;
    const isElsewhere = local !== undefined && local.get(id)?.key !== key;
    return { id, text, branch, machine: isElsewhere ? { id: key, login } : null };
  }
  return Object.values(activities).sort((a, b) => b.last.clock - a.last.clock).map((activity) => {
    const { name, counts, reportedFiles, last } = activity;
    const unmerged = siblings.findLast(({ id }) => id === last.id);
    const event = unmerged ?? ledger.newestFirst(last.clock).find(({ id }) => id === last.id);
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
      /** From 0 to 1: the files that it reported, among those and the ones that it left. Null if there are neither. */
      report_rate: reportedFiles + left.length > 0 ? reportedFiles / (reportedFiles + left.length) : null,
    };
  });
}

function machineName({ login }: Machine): string {
  return login ? `on ${login}'s machine` : "on another machine";
}

function agentText(agent: Awaited<ReturnType<typeof listAgents>>[number]): string {
  const { name, branch, holds, waits_for, last_action: last, runs, claims, refusals, report_rate } = agent;
  const counts = [plural(runs, "run"), plural(claims, "claim"), plural(refusals, "refusal")];
  if (report_rate !== null) counts.push(`${Math.round(100 * report_rate)}% reported`);
  return [
    `${name}${agent.is_person ? " (a person)" : ""}${branch ? ` on ${branch}` : ""}: ${counts.join(", ")}`,
    ...holds.map(({ id, text, machine }) => `  holds ${id}  ${text}${machine ? ` (${machineName(machine)})` : ""}`),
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
