import { defineOperation } from "../core/operation.ts";
import { currentBranch } from "../git/refs.ts";

export const whoami = defineOperation({
  name: "whoami",
  summary: "Say who you are acting as, and in which workspace",
  effect: "read",
  input: {},
  cli: { example: "cockpit whoami --as reviewer" },
  run: async (_input, { actor: { name, source, via }, workspace: { root, git } }) => ({
    actor: name,
    source,
    via,
    workspace: root,
    branch: git ? await currentBranch(git) : null,
  }),
  render: ({ actor, source, workspace, branch }) =>
    `${actor} (from ${source}) in ${workspace}${branch ? `, on ${branch}` : ""}`,
});
