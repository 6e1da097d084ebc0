import { AGENT_CLIENTS, requireCommandLine } from "../agents/hooks/protocol.ts";
import { defineOperation } from "../core/operation.ts";
import { typedPath } from "../core/typed_path.ts";
import { type Collision, collisionLine, type Overlap, overlapLine } from "./wording.ts";
import * as field from "../core/fields.ts";

type Result = { overlaps: Overlap[]; collisions?: Collision[] } | { output: string };

export const listOverlaps = defineOperation({
  name: "overlap",
  summary: "Show what other live agents have changed and not merged",
  effect: "read",
  input: {
    paths: field.optional(field.list(field.line("Only these files or folders"))),
    collisions: field.flag("Also name the files that two places have changed, this worktree included"),
    hook: field.optional(field.choice("Act as this client's edit hook", AGENT_CLIENTS)),
  },
  cli: { positional: ["paths"], example: "cockpit overlap src/auth.js" },
  mcp: { tool: "cockpit_overlap", set: "all", omit: ["hook", "collisions"] },
  async run({ paths = [], collisions, hook }, session): Promise<Result> {
    if (hook) {
      requireCommandLine(session);
      const { onEdit } = await import("./edit_hook.ts");
      return { output: await onEdit(session, hook) };
    }
    const wanted = paths.length > 0 ? paths.map((typed) => typedPath(session, typed)) : ["."];
    const { findOverlaps } = await import("./find_overlaps.ts");
    const overlaps = await findOverlaps(session, wanted);
    if (!collisions) return { overlaps };
    const { findCollisions } = await import("./collisions.ts");
    return { overlaps, collisions: await findCollisions(session, overlaps) };
  },
  render(result) {
    if ("output" in result) return result.output;
    const { overlaps, collisions = [] } = result;
    const lines = [...overlaps.map(overlapLine), ...collisions.map(collisionLine)];
    return lines.join("\n") || "No other live agent has unmerged changes there.";
  },
});
