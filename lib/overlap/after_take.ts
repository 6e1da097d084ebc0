import { basename } from "pathe";
import { loadBoard } from "../board/board.ts";
import type { Session } from "../core/session.ts";
import { callerKey } from "../sharing/presence.ts";
import { changedFiles } from "./changed_files.ts";
import { describeChanges } from "./describe.ts";
import { Heard } from "./heard.ts";
import { keyOfAgent, otherAgents } from "./other_agents.ts";
import { noteTake } from "./whereabouts.ts";
import { overlapLine } from "./wording.ts";

/**
 * Nobody knows yet which files a task will need, so whoever takes it is told of every file that other agents have
 * changed, once. The files that the task mentions come first.
 */
export async function warningsAfterTake(session: Session, task: string): Promise<string[]> {
  const { workspace } = session;
  if (!workspace.git) return [];
  noteTake(session, task);
  const agents = await otherAgents(session);
  if (agents.length === 0) return [];

  const heard = new Heard(workspace, callerKey(session));
  const { text = "", notes = "" } = (await loadBoard(session)).byId.get(task) ?? {};
  const isMentioned = (path: string): boolean => `${text}\n${notes}`.includes(basename(path));
  const warnings = await Promise.all(agents.map(async (agent) => {
    const factOf = (path: string): string => `${keyOfAgent(agent)}\n${path}`;
    const changed = await changedFiles(session, agent, ["."]);
    const paths = changed?.paths.filter((path) => !heard.has(factOf(path))) ?? [];
    if (!changed || paths.length === 0) return [];
    paths.sort((a, b) => Number(isMentioned(b)) - Number(isMentioned(a)));
    const line = overlapLine(await describeChanges(session, { ...changed, paths }));
    heard.add(paths.map(factOf));
    return [line];
  }));
  return warnings.flat();
}
