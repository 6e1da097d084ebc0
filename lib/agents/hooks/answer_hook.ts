// What every hook of an agent client does first: find out which client is calling, for which agent, in which worktree.

import { CLIENT_NAMES, sessionInEnvironment } from "../../core/agent_shell.ts";
import { Session } from "../../core/session.ts";
import { rootIn, type Workspace } from "../../core/workspace.ts";
import { worktreeHolding } from "../../git/worktrees.ts";
import { selfCommand } from "../../platform/self.ts";
import { textOrNothing } from "../../store/files.ts";
import { type AgentIds, nameAgent } from "../names/name_agent.ts";
import { readHookInput } from "./hook_input.ts";
import { type AgentClient, type Dialect, DIALECTS, HOOK_FILES, type HookInput, type HookRunner } from "./protocol.ts";

export interface HookCall {
  /** It acts as the client's agent, though the hook runs under the user's login. */
  session: Session;
  input: HookInput;
  dialect: Dialect;
  /** The same for all hooks of one conversation, its subagents' included. */
  conversation: string;
}

/** Gives exactly what the hook prints. */
export async function answerHook(
  session: Session,
  wiredFor: AgentClient,
  reply: (call: HookCall) => Promise<object>,
): Promise<string> {
  const input = await readHookInput();
  const runner = runnerOf(wiredFor, input);
  if (isDuplicate(session.workspace, wiredFor, runner)) return "{}";
  const forwarded = await answerElsewhere(session, input);
  if (forwarded !== undefined) return forwarded;
  const answer = await reply({
    session: await asAgent(session, runner, input),
    input,
    dialect: DIALECTS[runner],
    conversation: `${runner} ${input.conversation_id ?? input.session_id}`,
  });
  return JSON.stringify(answer);
}

/** The session under the name of the client's agent, unless the user chose a name. */
export async function asAgent(session: Session, runner: HookRunner, input: HookInput): Promise<Session> {
  const { actor, caller, call, workspace } = session;
  const isChosen = actor.source !== "login" && actor.source !== "shell";
  const unnamed = isChosen ? actor : { ...actor, name: CLIENT_NAMES[runner], source: "client" as const };
  return new Session({ ...caller, actor: await nameAgent(workspace, unnamed, idsOf(runner, input)) }, call);
}

/** Copilot CLI, Cursor and VS Code also run the hooks that were written for Claude Code. */
export function runnerOf(wiredFor: AgentClient, input: HookInput): HookRunner {
  if (wiredFor !== "claude" && wiredFor !== "vscode") return wiredFor;
  // A variable alone may have been inherited from the shell of another client.
  if (input.session_id !== undefined && input.session_id === sessionInEnvironment(CLIENT_NAMES.claude)) return wiredFor;
  if (Deno.env.has("COPILOT_CLI")) return "copilot";
  if (input.cursor_version !== undefined) return "cursor";
  return input.timestamp === undefined ? wiredFor : "vscode";
}

/** A client that reads two files of hooks gets its answer from one of them. */
function isDuplicate({ root }: Workspace, wiredFor: AgentClient, runner: HookRunner): boolean {
  const preferred = runner === "copilot" ? "claude" : runner;
  if (preferred === wiredFor) return false;
  return textOrNothing(`${root}/${HOOK_FILES[preferred]}`)?.includes(` --hook ${preferred}`) ?? false;
}

/** An editor has one server for all its conversations, and cannot tell it which is calling. So they are one agent. */
export function idsOf(runner: HookRunner, { session_id, agent_id }: HookInput): AgentIds {
  if (runner === "cursor" || runner === "vscode") return {};
  const text = (id: unknown): string | undefined => typeof id === "string" ? id : undefined;
  return { session: text(session_id), subagent: text(agent_id) };
}

/**
 * An agent that has moved to another worktree may still have its hooks started in the first one. This process is
 * already confined to the first, so a new one is started in the other. Returns its output, or undefined if the agent
 * has not moved.
 */
async function answerElsewhere({ workspace, call, actor }: Session, input: HookInput): Promise<string | undefined> {
  const { git, root } = workspace;
  if (!git || input.forwarded || typeof input.cwd !== "string" || input.cwd === root) return undefined;
  const worktree = worktreeHolding(git, input.cwd);
  if (!worktree || worktree.dir === git.dir) return undefined;
  const [program, ...args] = [...selfCommand(), call.operation, "--hook", String(call.input.hook)];
  args.push("--repo", rootIn(workspace, worktree));
  if (actor.source === "--as") args.push("--as", actor.name);
  const child = new Deno.Command(program, { args, stdin: "piped", stdout: "piped" }).spawn();
  await new Blob([JSON.stringify({ ...input, forwarded: true })]).stream().pipeTo(child.stdin).catch(() => {});
  return new TextDecoder().decode((await child.output()).stdout).trim();
}
