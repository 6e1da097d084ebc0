import { type AgentClient, HOOK_FILES } from "../../agents/hooks/protocol.ts";
import { shellUnquote, shellWord } from "../../platform/shell.ts";
import { type JsonPath, removeValue, setValue, valueAt } from "./json_edit.ts";
import { startsCockpit } from "./program.ts";
import type { Wiring } from "./wiring.ts";

interface Hook {
  event: string;
  /** The cockpit command that answers it. */
  command: "status" | "check" | "overlap" | "whoami";
  /** The tools that it is for. */
  matcher?: string;
}

/** `status` gives the brief. `check` runs at both ends of a turn, to tell a person's edits from the agent's. */
function turnHooks(start: string, prompt: string, stop: string): Hook[] {
  return [{ event: start, command: "status" }, { event: prompt, command: "check" }, { event: stop, command: "check" }];
}

const USUAL_TURN = turnHooks("SessionStart", "UserPromptSubmit", "Stop");
const SESSION_END: Hook = { event: "SessionEnd", command: "whoami" };
const SUBAGENT_END: Hook = { event: "SubagentStop", command: "whoami" };

/**
 * No other event goes to `check`: a teammate's older cockpit would take it for a stop, and might refuse a tool call.
 * Cursor and Gemini take a hook's words only after the tool has run.
 */
const HOOKS: Record<AgentClient, Hook[]> = {
  claude: [
    ...USUAL_TURN,
    { event: "PreToolUse", command: "overlap", matcher: "Edit|Write|MultiEdit|NotebookEdit" },
    { event: "PreToolUse", command: "whoami", matcher: "mcp__cockpit__.*" },
    SUBAGENT_END,
    SESSION_END,
  ],
  codex: [
    ...USUAL_TURN,
    { event: "PreToolUse", command: "overlap", matcher: "apply_patch" },
    SUBAGENT_END,
    SESSION_END,
  ],
  cursor: [
    ...turnHooks("sessionStart", "beforeSubmitPrompt", "stop"),
    { event: "postToolUse", command: "overlap", matcher: "Write" },
  ],
  gemini: [
    ...turnHooks("SessionStart", "BeforeAgent", "AfterAgent"),
    { event: "AfterTool", command: "overlap", matcher: "^(write_file|replace)$" },
    { event: "BeforeTool", command: "whoami", matcher: "^mcp_cockpit_" },
    SESSION_END,
  ],
  vscode: [...USUAL_TURN, { event: "PreToolUse", command: "overlap" }],
};

/** Cursor and VS Code list commands directly under the event, in a file with a `version`. The others group them. */
const isFlat = (client: AgentClient): boolean => client === "cursor" || client === "vscode";

/**
 * Does nothing for a teammate who lacks cockpit: Gemini CLI takes a hook's failure for a refusal of the prompt. It has no
 * `if`, so that fish can run it too, where a client uses the login shell.
 */
function hookLine(programWord: string, args: string): string {
  return `command -v ${programWord} >/dev/null || exit 0; ${programWord}${args}`;
}

function itemFor(client: AgentClient, command: string, matcher: string | undefined): object {
  if (client === "cursor") return { command, matcher };
  return client === "vscode" ? { type: "command", command } : { matcher, hooks: [{ type: "command", command }] };
}

export function agentHooks(client: AgentClient, program: string): Wiring {
  const hooks = HOOKS[client].map((hook) => ({ ...hook, args: ` ${hook.command} --hook ${client}` }));
  return {
    path: HOOK_FILES[client],
    purpose: "agent hooks",
    add(text) {
      if (isFlat(client) && valueAt(text, ["version"]) === undefined) text = setValue(text, ["version"], 1);
      for (const { event, args, matcher } of hooks) {
        const command = hookLine(shellWord(program), args);
        const present = findHook(text, event, program, args);
        if (!present) text = setValue(text, ["hooks", event, Infinity], itemFor(client, command, matcher));
        else if (present.plain) text = setValue(text, [...present.path, "command"], command);
      }
      return text;
    },
    remove(text) {
      const before = text;
      for (const { event, args } of hooks) {
        const present = findHook(text, event, program, args);
        if (!present?.plain) continue;
        // A group that held only our hook goes with it, matcher and all.
        const list = present.path.slice(0, -1);
        const isAlone = list.length > 2 && (valueAt(text, list) as unknown[]).length === 1;
        text = removeValue(text, isAlone ? list.slice(0, -1) : present.path);
      }
      const isOnlyVersionLeft = isFlat(client) && text !== before && removeValue(text, ["version"]) === "";
      return isOnlyVersionLeft ? "" : text;
    },
  };
}

/** Our hook for `event`. It is not `plain` when the user has built it into a longer command, which is then theirs. */
function findHook(
  text: string,
  event: string,
  program: string,
  args: string,
): { path: JsonPath; plain: boolean } | undefined {
  const itemsAt = (path: JsonPath): JsonPath[] => {
    const list = valueAt(text, path);
    return Array.isArray(list) ? list.map((_, index) => [...path, index]) : [];
  };
  // An item under the event is a hook itself, or a group of them.
  const candidates = itemsAt(["hooks", event]).flatMap((item) => [item, ...itemsAt([...item, "hooks"])]);
  for (const path of candidates) {
    const command = valueAt(text, [...path, "command"]);
    if (typeof command === "string" && command.includes(args)) return { path, plain: isPlain(command, program, args) };
  }
}

/** Whether it is a command as `init` writes it, or wrote it without the test for cockpit, for any path of the program. */
function isPlain(command: string, program: string, args: string): boolean {
  const lastWord = /(?:[^\s'\\]|'[^']*'|\\\S)+$/.exec(command.slice(0, command.indexOf(args)))?.[0] ?? "";
  return startsCockpit(shellUnquote(lastWord), program) &&
    [lastWord + args, hookLine(lastWord, args)].includes(command);
}
