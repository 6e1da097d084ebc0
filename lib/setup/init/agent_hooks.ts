import { type JsonPath, removeValue, setValue, valueAt } from "./json_edit.ts";
import { shellWord, startsCockpit } from "./program.ts";
import type { Wiring } from "./wiring.ts";

export interface HookDialect {
  /** The value of `--hook`. */
  client: string;
  startEvent: string;
  stopEvent: string;
  /** Cursor lists commands directly under the event, in a file with a `version`; the others wrap them in groups. */
  flat?: boolean;
}

/** The brief at the start of a session, and the check before the agent stops. */
export function agentHooks(path: string, program: string, dialect: HookDialect): Wiring {
  const hooks = [
    { event: dialect.startEvent, args: ` status --hook ${dialect.client}` },
    { event: dialect.stopEvent, args: ` check --hook ${dialect.client}` },
  ];
  return {
    path,
    purpose: "start and stop hooks",
    add(text) {
      if (dialect.flat && valueAt(text, ["version"]) === undefined) text = setValue(text, ["version"], 1);
      for (const { event, args } of hooks) {
        const command = shellWord(program) + args;
        const present = findHook(text, event, args);
        const item = dialect.flat ? { command } : { hooks: [{ type: "command", command }] };
        if (!present) text = setValue(text, ["hooks", event, Infinity], item);
        else if (present.plain) text = setValue(text, [...present.path, "command"], command);
      }
      return text;
    },
    remove(text) {
      const before = text;
      for (const { event, args } of hooks) {
        const present = findHook(text, event, args);
        if (present?.plain) text = removeValue(text, present.path);
      }
      return dialect.flat && text !== before && removeValue(text, ["version"]) === "" ? "" : text;
    },
  };
}

/** Our hook for `event`. It is not `plain` when the user has built it into a longer command, which is then theirs. */
function findHook(text: string, event: string, args: string): { path: JsonPath; plain: boolean } | undefined {
  const itemsAt = (path: JsonPath): JsonPath[] => {
    const list = valueAt(text, path);
    return Array.isArray(list) ? list.map((_, index) => [...path, index]) : [];
  };
  for (const path of itemsAt(["hooks", event]).flatMap((group) => [group, ...itemsAt([...group, "hooks"])])) {
    const command = valueAt(text, [...path, "command"]);
    if (typeof command !== "string" || !command.includes(args)) continue;
    const program = /^(?:[^\s']+|'((?:[^']|'\\'')*)')$/.exec(command.slice(0, -args.length));
    return { path, plain: command.endsWith(args) && startsCockpit(program?.[1] ?? program?.[0]) };
  }
}
