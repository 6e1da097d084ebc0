import { hashText } from "../../base/hash.ts";
import type { Actor } from "../../core/actor.ts";
import { CLIENT_NAMES, sessionInEnvironment } from "../../core/agent_shell.ts";
import type { BriefSection } from "../../core/brief.ts";
import type { Session } from "../../core/session.ts";
import type { Workspace } from "../../core/workspace.ts";
import { statIfPresent } from "../../store/files.ts";
import { isLive, readSeats, takeSeat } from "./seats.ts";

/** The client's own ids for whoever is calling, as far as it gives them. */
export interface AgentIds {
  session?: string;
  subagent?: string;
}

/** Gives an actor that is known only by its client the name of its session, and a subagent a name under that. */
export async function nameAgent(workspace: Workspace, actor: Actor, { session, subagent }: AgentIds): Promise<Actor> {
  const named = await nameSession(workspace, actor, session);
  if (subagent === undefined) return named;
  return {
    ...named,
    name: `${named.name}.${hashText(subagent).slice(0, 4)}`,
    parent: named.name,
    standsInFor: undefined,
  };
}

async function nameSession(workspace: Workspace, actor: Actor, session: string | undefined): Promise<Actor> {
  const isChosen = actor.source !== "client" && actor.source !== "shell";
  // Nothing may be left where cockpit is not in use.
  if (isChosen || !statIfPresent(workspace.context)) return actor;
  const client = actor.name;
  const name = await takeSeat(workspace, { client, session, isServer: actor.instance !== undefined });
  return withStandIn(workspace, { ...actor, name, client });
}

/**
 * Lets an actor with a numbered name also answer to its client's name, while no live session has that name. Otherwise a
 * message to "Claude" would reach nobody while only `claude-code-2` is at work.
 */
export function withStandIn(workspace: Workspace, actor: Actor): Actor {
  const { name, client } = actor;
  const isTaken = name === client ||
    readSeats(workspace).some((seat) => seat.name === client && isLive(workspace, seat));
  return { ...actor, standsInFor: isTaken ? undefined : client };
}

/** Tells an agent its name, where its client's name does not say which agent it is. */
export function nameSections({ actor, workspace }: Session): BriefSection[] {
  const { name, client, parent } = actor;
  if (client === undefined && parent === undefined) return [];
  const others = readSeats(workspace)
    .filter((seat) => seat.client === client && seat.name !== name && isLive(workspace, seat))
    .map((seat) => seat.name);
  if (name === client && others.length === 0) return [];
  return [{ urgency: 5, title: `You are ${name}${others.length > 0 ? `. Also here: ${others.join(", ")}` : ""}` }];
}

/** Codex has a thread for the session, and a further one for each subagent. */
export function idsOfCodexThread(thread: string | undefined, session: string | undefined = thread): AgentIds {
  return { session, subagent: thread === session ? undefined : thread };
}

/** For a command, which may have been started from an agent's shell. */
export function nameShellAgent(workspace: Workspace, actor: Actor): Promise<Actor> {
  const client = actor.shell;
  if (client === undefined || actor.source === "--as") return Promise.resolve(actor);
  const session = sessionInEnvironment(client);
  if (client === CLIENT_NAMES.codex) {
    return nameAgent(workspace, actor, idsOfCodexThread(Deno.env.get("CODEX_THREAD_ID"), session));
  }
  // Claude Code gives a subagent's shell no id of its own, but names the subagent's worktree after it.
  const inOwnWorktree = /\/\.claude\/worktrees\/agent-(\w+)$/.exec(workspace.git?.top ?? "");
  return nameAgent(workspace, actor, {
    session,
    subagent: client === CLIENT_NAMES.claude ? inOwnWorktree?.[1] : undefined,
  });
}
