import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { isComplete, showRerun } from "../rerun/report.ts";

export const rerun = defineOperation({
  name: "rerun",
  summary: "Run the stale commands again in dependency order, and renew the claims whose texts still hold",
  effect: "run",
  input: {
    id: field.optional(field.id("A claim, run or task; every stale claim if left out")),
    force: field.flag("Reproduce it: run its whole chain, even if it is valid, and record the outcome"),
    yes: field.flag("Do not ask first"),
  },
  cli: { positional: ["id"], example: "cockpit rerun claim-7k2m --yes" },
  mcp: {
    tool: "cockpit_rerun",
    set: "evidence",
    description: "Rerun what stale claims rest on, and renew them",
    omit: ["yes"],
    explain: ["id"],
    destructive: true,
  },
  async run(input, session) {
    const { rerunStale } = await import("../rerun/rerun.ts");
    return await rerunStale(session, input);
  },
  render: showRerun,
  exitCode: (report) => isComplete(report) ? 0 : 1,
});
