import { newId } from "../base/ids.ts";
import { didYouMean } from "../base/suggest.ts";
import { printable } from "../base/text.ts";
import type { Session } from "../core/session.ts";
import type { Transaction } from "../core/transaction.ts";
import { lastProblem } from "../sharing/sync/target.ts";
import { counterpartOf } from "./ball.ts";
import { appendEntry, startThread } from "./format/append.ts";
import { type Entry, entryTime, isClosed, type Thread, usualType } from "./format/thread.ts";
import { signature } from "./identity.ts";
import { checkName, type NewName, type Surroundings, unknownName } from "./participants.ts";
import { speakerOf } from "./speaker.ts";
import { openHome } from "./storage/open_home.ts";
import { writeThreads } from "./storage/write_threads.ts";
import type { ThreadEvent, ThreadEventData } from "./thread_log.ts";
import { checkTopic } from "./topic.ts";
import { unknownTopic, viewTopic } from "./view.ts";

type Draft = Pick<Entry, "title" | "body" | "ball" | "status"> & Partial<Pick<Entry, "type" | "links">>;

export interface Post {
  topic: string;
  agent_func?: string;
  code_path?: string;
  role?: string;
  /** Who gets the ball, in place of the counterpart. */
  target_agent?: string;
  /** Refuse a `target_agent` who is not known here. */
  known_only?: boolean;
  /** The role when neither `role` nor `agent_func` gives one. */
  usualRole: string;
  event: ThreadEvent["type"];
  /** Whether a topic that does not exist is started, or taken for a typing mistake. */
  starts: boolean;
  /** Called under the lock, so that it sees every entry before its own. */
  draft(recipient: () => string): Draft;
}

export interface Posted {
  topic: string;
  entry_id: string;
  agent: string;
  title: string;
  role: string;
  type: string;
  ball: string;
  status: string;
  /** True when this entry started the thread. */
  created: boolean;
  /** True when the thread was closed until this entry. */
  reopened: boolean;
  /** Set when the ball went to a name that is not known here. */
  new_name?: NewName;
  /** Set when threads have a remote, which this entry has yet to reach. */
  sync?: { problem?: string };
}

/** The one way that an entry is written: every change of ball or status is an entry too. */
export async function post(session: Session, request: Post): Promise<Posted> {
  const topic = checkTopic(request.topic);
  const speaker = await speakerOf(session, request.agent_func);
  const home = await openHome(session.workspace, request.code_path);
  const surroundings = { session, home, speaker };
  const newName = request.target_agent ? checkName(surroundings, request.target_agent) : undefined;
  if (newName && request.known_only) throw unknownName(newName);

  const posted = await writeThreads(
    session,
    home,
    (transaction) => writeEntry(transaction, surroundings, { ...request, topic }),
  );
  if (newName) posted.new_name = newName;
  if (home.remote) posted.sync = { problem: lastProblem(home.remote) };
  return posted;
}

function writeEntry(transaction: Transaction, { session, home, speaker }: Surroundings, request: Post): Posted {
  const { path, view } = viewTopic(session, home, request.topic, { read: (path) => transaction.read(path) });
  if (!view && !request.starts) throw unknownTopic(session, home, request.topic);
  const thread = view?.content.thread;
  const wasClosed = thread !== undefined && isClosed(thread.status);

  const draft = request.draft(() => request.target_agent || counterpartOf(speaker.identity, thread, speaker.registry));
  const author = { agent: signature(speaker.identity), role: request.role || speaker.role || request.usualRole };
  const entry = complete(wasClosed ? inClosedThread(draft) : draft, author, thread, session.nowMs());
  const state = {
    topic: view?.topic ?? request.topic,
    ball: entry.ball ?? thread!.ball,
    status: entry.status ?? thread?.status ?? "OPEN",
  };

  const stored = transaction.read(path);
  const before = stored?.trim() ? stored : startThread({ ...state, created: entry.time });
  transaction.replace(path, appendEntry(before, entry));
  const data: ThreadEventData = { ...state, entry_id: entry.id };
  if (home.isWithBoard) data.entry = entry;
  transaction.record(request.event, data, { actor: speaker.declared });

  const { id, agent, title, role, type } = entry;
  const reopened = wasClosed && !isClosed(state.status);
  return { ...state, entry_id: id, agent, title, role, type, created: !view, reopened };
}

/** A closed thread is nobody's turn, so passing its ball opens it again. A closing summary passes nothing. */
export function inClosedThread<Written extends Partial<Draft>>(draft: Written): Written {
  if (draft.ball === undefined) return draft;
  return usualType(draft.type) === "Closure" ? { ...draft, ball: undefined } : { ...draft, status: "OPEN" };
}

function complete(
  draft: Draft,
  { agent, role }: Pick<Entry, "agent" | "role">,
  thread: Thread | undefined,
  nowMs: number,
): Entry {
  return {
    ...draft,
    id: newId("entry"),
    agent,
    time: entryTime(new Date(nowMs)),
    role: printable(role),
    type: printable(usualType(draft.type)),
    title: printable(draft.title),
    links: draft.links ?? [],
    ball: draft.ball && printable(draft.ball),
    clock: Math.max(nowMs, (thread?.entries.at(-1)?.clock ?? 0) + 1),
  };
}

/** The lines that end the reply to every write. */
export function renderPosted(headline: string, ballLabel: string, posted: Posted): string {
  const { entry_id, agent, role, type, ball, status, reopened, new_name, sync } = posted;
  const lines = [
    headline,
    `Entry: ${entry_id} by ${agent} | Role: ${role} | Type: ${type}`,
    isClosed(status) ? "It is nobody's turn while the thread is closed" : `${ballLabel}: ${ball}`,
    `Status: ${status}${reopened ? " (reopened)" : ""}`,
  ];
  if (new_name) lines.push(`${unknownName(new_name).message}. ${didYouMean(new_name.name, new_name.similar)}`.trim());
  if (sync) {
    const failure = sync.problem ? ` The last sync failed: ${sync.problem}` : "";
    lines.push(`Saved locally; its push is pending.${failure}`);
  }
  return lines.join("\n");
}
