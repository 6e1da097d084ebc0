import * as field from "../core/fields.ts";
import { defineOperation } from "../core/operation.ts";
import { currentBranch } from "../git/refs.ts";
import { AGENT_CLIENTS, requireCommandLine } from "./hooks/protocol.ts";

export const whoami = defineOperation({
  name: "whoami",
  summary: "Say who you are acting as, and in which workspace",
  effect: "read",
  input: { hook: field.optional(field.choice("Act as this client's hook that says who is calling", AGENT_CLIENTS)) },
  cli: { example: "cockpit whoami --as reviewer" },
  async run({ hook }, session) {
    const { actor: { name, source, via }, workspace: { root, git } } = session;
    let output: string | undefined;
    if (hook) {
      requireCommandLine(session);
      const { onIdentityEvent } = await import("./hooks/identity.ts");
      output = await onIdentityEvent(session, hook);
    }
    return {
      actor: name,
      source,
      via,
      workspace: root,
      branch: git ? await currentBranch(git) : null,
      ...output && { output },
    };
  },
  render: ({ output, actor, source, workspace, branch }) =>
    output ?? `${actor} (from ${source}) in ${workspace}${branch ? `, on ${branch}` : ""}`,
});
