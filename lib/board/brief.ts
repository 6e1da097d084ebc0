import { plural } from "../base/text.ts";
import type { BriefSection } from "../core/feature.ts";
import type { Session } from "../core/session.ts";
import { splitLines } from "../markdown/escape.ts";
import { callerKey } from "../sharing/presence.ts";
import { loadAdrs } from "./adrs.ts";
import { archivedIds } from "./archive/archived.ts";
import type { BoardTask } from "./board_state.ts";
import { BoardFiles } from "./files.ts";
import { parallelHandovers } from "./latest_handovers.ts";
import { handoverHeading } from "./operations/handover.ts";
import { milestoneLine } from "./operations/milestone.ts";
import { isDone } from "./task.ts";
import { Tasks } from "./tasks/views.ts";

/** Ready tasks among the facts. `task list --ready` has them all. */
const READY_LISTED = 100;

export async function boardBrief(session: Session) {
  const files = new BoardFiles(session.workspace);
  const tasks = await Tasks.load(session, files);
  const { milestone, blockers, handover } = tasks.board;
  const all = tasks.board.tasks.filter(({ dropped }) => dropped === null);
  const ready = tasks.readyFor(session.actor);
  const forOthers = all.some(({ assignee }) => assignee !== null) ? tasks.ready().length - ready.length : 0;
  const archived = archivedIds(session).size;
  const handovers = handover ? [handover, ...parallelHandovers(session, tasks.board)] : [];
  const mine = tasks.held(callerKey(session));
  const others = tasks.held().filter((task) => !mine.includes(task));
  const done = all.filter(isDone).length;
  const adrs = (await loadAdrs(session, files)).filter(({ status }) => status !== "superseded");
  const { critical_rules } = files.project();
  const line = ({ id, text }: BoardTask) => `${id}  ${text}`;
  const heldLine = (task: BoardTask) => {
    const { holder, branch } = tasks.leases.get(task.id)!;
    return `${holder}${branch ? ` on ${branch}` : ""}: ${line(task)}`;
  };
  const lists: BriefSection[] = [
    {
      urgency: 50,
      title: "You hold:",
      items: mine.map(line),
      next: {
        cli: `when it is finished, cockpit task done ${mine[0]?.id}`,
        mcp: `when it is finished, cockpit_toggle_task task_id=${mine[0]?.id}`,
      },
    },
    { urgency: 62, title: "Blockers:", items: blockers },
    {
      urgency: 70,
      title: "Ready:",
      items: ready.slice(0, 8).map(line),
      total: ready.length,
      next: { cli: "cockpit task take", mcp: "cockpit_take_task" },
    },
    { urgency: 75, title: "Held by others:", items: others.map(heldLine) },
    ...handovers.map((note) => ({
      urgency: 80,
      title: handoverHeading(note),
      items: splitLines(note.body).filter((text) => text.trim()),
    })),
    { urgency: 90, title: "Rules:", items: critical_rules },
    {
      urgency: 92,
      title: "Decisions in force:",
      items: adrs.map(({ label, title }) => `${label}  ${title}`).reverse(),
    },
  ];
  const empty = all.length === 0 && files.text("state") === undefined;
  const sections: BriefSection[] = [
    ...lists.filter(({ items }) => items!.length > 0),
    {
      urgency: 60,
      title: empty
        ? "This workspace has no board yet."
        : `${milestoneLine(milestone)}; ${done} of ${plural(all.length, "task")} done${
          archived > 0 ? `, ${archived} archived` : ""
        }`,
    },
    { urgency: 72, title: forOthers > 0 ? `Ready, but assigned to others: ${plural(forOthers, "task")}` : "" },
    {
      urgency: 99,
      title: done < all.length && ready.length + forOthers === 0 ? "No task is ready." : "",
      next: empty ? { cli: "cockpit init", mcp: "cockpit_add_task" } : idleCall(done < all.length),
    },
  ];
  const listed = ready.slice(0, READY_LISTED).map(({ id, text }) => ({ id, text }));
  const held = mine.map(({ id, text }) => ({ id, text }));
  return { facts: { milestone, my_tasks: held, ready: listed, ready_count: ready.length, blockers }, sections };
}

function idleCall(someOpen: boolean): BriefSection["next"] {
  return someOpen
    ? { cli: "cockpit wait", mcp: "cockpit_wait" }
    : { cli: 'cockpit task add "…"', mcp: "cockpit_add_task" };
}
