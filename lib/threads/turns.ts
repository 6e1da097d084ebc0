import type { Session } from "../core/session.ts";
import { keepPulling } from "../sharing/sync/background.ts";
import { lastProblem } from "../sharing/sync/target.ts";
import { isTurnOf } from "./ball.ts";
import { speakerOf } from "./speaker.ts";
import type { DamagedFile } from "./storage/folder.ts";
import { type Home, makeNamedFolder } from "./storage/home.ts";
import { openHome } from "./storage/open_home.ts";
import { byUrgency, summarize, type ThreadSummary } from "./summary.ts";
import { threadsTarget } from "./sync/threads_target.ts";
import { checkTopic } from "./topic.ts";
import { ReadMarks } from "./unread.ts";
import { viewAll, viewTopic } from "./view.ts";

export interface Turns {
  /** The threads whose ball the caller holds, most recent first. */
  turns: ThreadSummary[];
  /** These two are why there may be more. */
  damaged: DamagedFile[];
  syncProblem: string | undefined;
}

/** Opens the threads as they are here, without waiting for the remote, whose news a later call will see. */
async function openAndKeepPulling({ workspace, frontEnd }: Session): Promise<Home> {
  const home = await openHome(workspace);
  if (home.remote) keepPulling(workspace, threadsTarget(workspace, home.remote), frontEnd.ownProcess);
  return home;
}

export async function myTurns(session: Session): Promise<Turns> {
  const home = await openAndKeepPulling(session);
  const { views, damaged } = viewAll(session, home);
  const reader = await speakerOf(session);
  const marks = new ReadMarks(session.workspace, reader);
  const turns = views
    .filter(({ content }) => isTurnOf(reader.identity, content.outline, reader.registry.canonical))
    .map((view) => summarize(view, reader, marks))
    .sort(byUrgency);
  return { turns, damaged, syncProblem: home.remote && lastProblem(home.remote) };
}

/** Call before watching for a turn: a folder outside the workspace can be watched only once it exists. */
export async function prepareToWatch({ workspace }: Session): Promise<void> {
  makeNamedFolder(await openHome(workspace));
}

/** One thread as the caller sees it, whoever holds the ball; undefined if nobody has started it. */
export async function threadSummary(session: Session, topic: string): Promise<ThreadSummary | undefined> {
  const home = await openAndKeepPulling(session);
  const { view } = viewTopic(session, home, checkTopic(topic));
  const reader = await speakerOf(session);
  return view && summarize(view, reader, new ReadMarks(session.workspace, reader));
}
