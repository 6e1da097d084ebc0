import type { Session } from "../core/session.ts";
import { tryGit } from "../git/git.ts";
import { compareEvents } from "../store/ledger/event.ts";
import { type Board, boardOf, taskFrom, withTasks } from "./board.ts";
import { BOARD_EVENT_TYPES, type BoardEvent } from "./events.ts";
import { type Adr, parseDecisions } from "./format/decisions_file.ts";
import { parseState } from "./format/state_file.ts";
import { inTreeOrder } from "./siblings.ts";

/**
 * The board just after `session.past`: the files of the last commit before it, which hold what people typed by hand,
 * and then the events since. A hand edit shows from the commit that carried it.
 */
export async function replayBoard(session: Session): Promise<{ board: Board; adrs: Adr[] }> {
  const past = session.past!;
  const { committed, read } = await lastCommitBefore(session, past.time);
  const start = boardOf(parseState(await read("state.md"), "state.md"));
  const adrs = new Map<string, Adr>(
    parseDecisions(await read("decisions.md"), "decisions.md").adrs.map((adr) => [adr.id, adr]),
  );
  const tasks = new Map(start.byId);
  let { milestone, blockers, handover } = start;
  for (const event of session.workspace.ledger.events(BOARD_EVENT_TYPES) as BoardEvent[]) {
    const { type, data } = event;
    if (compareEvents(event, past) > 0) break;
    // Commit times are whole seconds. Applying an event that the commit already holds changes nothing.
    if (event.time < committed) continue;
    if (type === "task.added" || type === "task.edited") tasks.set(data.id, taskFrom(data, tasks, null));
    else if (type === "task.restored") {
      for (const task of data.tasks) tasks.set(task.id, taskFrom(task, tasks, null));
    } else if (type === "task.removed") { for (const id of data.ids) tasks.delete(id); }
    else if (type === "task.done" || type === "task.reopened") {
      const task = tasks.get(data.id) ??
        taskFrom({ ...data, completed: false, parent: null, after: [], priority: null }, tasks, null);
      tasks.set(data.id, { ...task, completed: type === "task.done" });
    } else if (type === "milestone.set") milestone = data;
    else if (type === "blocker.added") blockers = [...new Set([...blockers, data.text])];
    else if (type === "blocker.removed") blockers = blockers.filter((text) => text !== data.text);
    else if (type === "handover.left") handover = { author: data.author, timestamp: data.timestamp, body: data.body };
    else if (type === "adr.added") adrs.set(data.id, data);
  }
  return {
    board: withTasks({ milestone, blockers, handover }, inTreeOrder([...tasks.values()])),
    adrs: [...adrs.values()],
  };
}

async function lastCommitBefore({ workspace: { root, git } }: Session, time: string) {
  // A commit in the event's own second may have come after it.
  const before = `--before=${new Date(Date.parse(time) - 1000).toISOString().replace(/\.\d+/, "")}`;
  const log = git &&
    await tryGit(root, ["log", "-1", "--first-parent", "--no-show-signature", "--format=%H %ct", before]);
  const [commit, seconds] = log?.text.trim().split(" ") ?? [];
  return {
    committed: seconds ? new Date(Number(seconds) * 1000).toISOString() : "",
    read: async (file: string) =>
      commit ? (await tryGit(root, ["cat-file", "blob", `${commit}:./.context/${file}`])).text : "",
  };
}
