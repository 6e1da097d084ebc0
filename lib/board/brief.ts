import { plural } from "../base/text.ts";
import type { Brief, BriefSection } from "../core/brief.ts";
import type { Session } from "../core/session.ts";
import { splitLines } from "../markdown/escape.ts";
import { callerKey } from "../sharing/presence.ts";
import { loadAdrs } from "./adrs.ts";
import { archivedIds } from "./archive/archived.ts";
import type { BoardTask } from "./board_state.ts";
import { BoardFiles } from "./files.ts";
import { handoverHeading } from "./format/handover.ts";
import { type Milestone, milestoneLine } from "./format/milestone.ts";
import { parallelHandovers } from "./latest_handovers.ts";
import { isDone } from "./task.ts";
import { Tasks } from "./tasks/views.ts";

/** Ready tasks among the facts. `task list --ready` has them all. */
const READY_LISTED = 100;

const READY_SHOWN = 8;

type NamedTask = Pick<BoardTask, "id" | "text">;

type BoardFacts = {
  milestone: Milestone;
  my_tasks: NamedTask[];
  ready: NamedTask[];
  ready_count: number;
  blockers: string[];
};

export async function boardBrief(session: Session): Promise<Brief & { facts: BoardFacts }> {
  const files = new BoardFiles(session.workspace);
  const tasks = await Tasks.load(session, files);
  const { milestone, blockers } = tasks.board;
  const ready = tasks.readyFor(session.actor);
  const mine = tasks.held(callerKey(session));
  const lists = [...taskLists(tasks, mine, ready), ...await backgroundLists(session, files, tasks)];
  const named = ({ id, text }: BoardTask): NamedTask => ({ id, text });
  return {
    facts: {
      milestone,
      my_tasks: mine.map(named),
      ready: ready.slice(0, READY_LISTED).map(named),
      ready_count: ready.length,
      blockers,
    },
    sections: [...lists.filter(({ items }) => items!.length > 0), ...progressSections(session, files, tasks, ready)],
  };
}

function taskLists(tasks: Tasks, mine: BoardTask[], ready: BoardTask[]): BriefSection[] {
  const line = ({ id, text }: BoardTask): string => `${id}  ${text}`;
  const heldLine = (task: BoardTask): string => {
    const { holder, branch } = tasks.leases.get(task.id)!;
    return `${holder}${branch ? ` on ${branch}` : ""}: ${line(task)}`;
  };
  return [
    {
      urgency: 50,
      title: "You hold:",
      items: mine.map(line),
      next: {
        cli: `when it is finished, cockpit task done ${mine[0]?.id}`,
        mcp: `when it is finished, cockpit_toggle_task task_id=${mine[0]?.id}`,
      },
    },
    { urgency: 62, title: "Blockers:", items: tasks.board.blockers },
    {
      urgency: 70,
      title: "Ready:",
      items: ready.slice(0, READY_SHOWN).map(line),
      total: ready.length,
      next: { cli: "cockpit task take", mcp: "cockpit_take_task" },
    },
    { urgency: 75, title: "Held by others:", items: tasks.held().filter((task) => !mine.includes(task)).map(heldLine) },
  ];
}

/** The handovers, the project's rules and the ADRs in force. */
async function backgroundLists(session: Session, files: BoardFiles, { board }: Tasks): Promise<BriefSection[]> {
  const handovers = board.handover ? [board.handover, ...parallelHandovers(session, board)] : [];
  const adrs = (await loadAdrs(session, files)).filter(({ status }) => status !== "superseded");
  return [
    ...handovers.map((note) => ({
      urgency: 80,
      title: handoverHeading(note),
      items: splitLines(note.body).filter((text) => text.trim()),
    })),
    { urgency: 90, title: "Rules:", items: files.project().critical_rules },
    {
      urgency: 92,
      title: "Decisions in force:",
      items: adrs.map(({ label, title }) => `${label}  ${title}`).reverse(),
    },
  ];
}

/** How far the work has got, and what to do if nothing more urgent suggests a call. */
function progressSections(session: Session, files: BoardFiles, tasks: Tasks, ready: BoardTask[]): BriefSection[] {
  const all = tasks.board.tasks.filter(({ dropped }) => dropped === null);
  if (all.length === 0 && files.text("state") === undefined) {
    return [
      { urgency: 60, title: "This workspace has no board yet." },
      { urgency: 99, title: "", next: { cli: "cockpit init", mcp: "cockpit_add_task" } },
    ];
  }
  const done = all.filter(isDone).length;
  const someOpen = done < all.length;
  const archived = archivedIds(session).size;
  const progress = `${done} of ${plural(all.length, "task")} done${archived > 0 ? `, ${archived} archived` : ""}`;
  const forOthers = all.some(({ assignee }) => assignee !== null) ? tasks.ready().length - ready.length : 0;
  return [
    { urgency: 60, title: `${milestoneLine(tasks.board.milestone)}; ${progress}` },
    { urgency: 72, title: forOthers > 0 ? `Ready, but assigned to others: ${plural(forOthers, "task")}` : "" },
    {
      urgency: 99,
      title: someOpen && ready.length + forOthers === 0 ? "No task is ready." : "",
      next: someOpen
        ? { cli: "cockpit wait", mcp: "cockpit_wait" }
        : { cli: 'cockpit task add "…"', mcp: "cockpit_add_task" },
    },
  ];
}
