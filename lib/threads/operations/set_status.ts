import { CockpitError } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import { isClosed, normalStatus, STATUSES } from "../format/thread.ts";
import { post, renderPosted } from "../post.ts";
import { CALLER, topic } from "./arguments.ts";

export const setStatus = defineOperation({
  name: "set-status",
  summary: "Change the status of a thread",
  effect: "write",
  input: { topic, status: field.id(STATUSES.join(", ")), ...CALLER },
  cli: { positional: ["topic", "status"], example: "cockpit set-status feature-login IN_REVIEW" },
  mcp: { tool: "cockpit_set_status", set: "threads", explain: ["status"], description: "Set a thread's status" },
  run({ status: typed, ...input }, session) {
    const wanted = normalStatus(typed);
    // DONE, MERGED and the like all mean CLOSED.
    const status = isClosed(wanted) ? "CLOSED" : STATUSES.find((known) => known === wanted);
    if (status === undefined) {
      const hint = `${didYouMean(typed, STATUSES)}Use one of ${STATUSES.join(", ")}`;
      throw new CockpitError("refused", `"${typed}" is not a status`, hint);
    }
    return post(session, {
      ...input,
      event: "thread.status_set",
      usualRole: "pm",
      starts: false,
      draft: () => ({ title: `Status changed to ${status}`, body: `status changed to ${status}`, status }),
    });
  },
  render: (posted) => renderPosted(`Status updated for '${posted.topic}'`, "Ball remains with", posted),
});
