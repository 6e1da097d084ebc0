import type { Session } from "../../core/session.ts";
import { eventsGoneFromBranch } from "../../sharing/lost.ts";

/**
 * The claims whose retraction git has taken away, and the premises whose rejection it has, each with the reason in
 * words. A revert of some other change must not make a withdrawn result valid again.
 */
export async function lostWithdrawals(session: Session): Promise<Map<string, string>> {
  const advice = "run `cockpit recover`, with --discard if that was meant";
  const withdrawn = new Map<string, string>();
  for (const { type, data } of await eventsGoneFromBranch(session, ["claim.retracted", "premise.resolved"])) {
    if (type === "claim.retracted") withdrawn.set(data.id, `it was retracted, and git has lost that record: ${advice}`);
    else if (data.verdict === "rejected") {
      withdrawn.set(data.id, `its premise ${data.id} was rejected, and git has lost that record: ${advice}`);
    }
  }
  return withdrawn;
}
