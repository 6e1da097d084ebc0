import type { Session } from "../core/session.ts";
import { isTurnOf } from "./ball.ts";
import { openHome } from "./open_home.ts";
import { speakerOf } from "./speaker.ts";
import { byUrgency, summarize } from "./summary.ts";
import { keepPulling } from "./sync/background.ts";
import { lastProblem } from "./sync/standing.ts";
import { ReadMarks } from "./unread.ts";
import { viewAll } from "./view.ts";

/** The threads whose ball the caller holds, most recent first, and what may hide others. */
export async function myTurns(session: Session) {
  const home = await openHome(session.workspace);
  if (home.remote) keepPulling(session, home.remote);
  const { views, damaged } = await viewAll(session, home);
  const reader = await speakerOf(session);
  const marks = new ReadMarks(session.workspace, reader);
  const turns = views.filter(({ thread }) => isTurnOf(reader.identity, thread, reader.registry.canonical))
    .map((view) => summarize(view, reader, marks)).sort(byUrgency);
  return { turns, damaged, syncProblem: home.remote && lastProblem(home.remote) };
}

/** Call before watching for a turn: a folder outside the workspace can be watched only once it exists. */
export async function prepareToWatch({ workspace }: Session): Promise<void> {
  const { folder, travels } = await openHome(workspace);
  if (!travels) Deno.mkdirSync(folder, { recursive: true });
}
