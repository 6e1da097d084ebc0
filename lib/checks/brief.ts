import type { Brief } from "../core/brief.ts";
import type { Session } from "../core/session.ts";
import { judgeChecks, type JudgedCheck } from "./judge.ts";
import { notPassing, showCheck, VERIFY_CALL } from "./wording.ts";

/** One line. An outdated check is the ordinary state of work in progress, so only a failing one is urgent. */
export async function checksBrief(session: Session): Promise<Brief<{ checks: JudgedCheck[] }>> {
  const checks = await judgeChecks(session);
  if (checks.length === 0) return { facts: { checks }, sections: [] };
  // The line may be cut, so what is wrong comes first.
  const open = notPassing(checks);
  const title = `Checks: ${[...open, ...checks.filter((check) => !open.includes(check))].map(showCheck).join(", ")}`;
  const isFailing = checks.some(({ state }) => state === "failing");
  return {
    facts: { checks },
    sections: [isFailing ? { urgency: 25, title, next: VERIFY_CALL } : { urgency: 52, title }],
  };
}
