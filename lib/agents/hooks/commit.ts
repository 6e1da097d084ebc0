import { asCockpitError } from "../../base/errors.ts";
import { shortList, titledList } from "../../base/fit.ts";
import type { Session } from "../../core/session.ts";
import { requireBoardCheckedOut } from "../../core/sparse_checkout.ts";
import { findStaged } from "../../oversight/changes/staged.ts";
import { changeLine, summarizeChange } from "../../oversight/changes/unreported.ts";
import { survey } from "../../oversight/survey.ts";
import { stageLedger } from "../../sharing/stage_ledger.ts";
import type { OwnedFile } from "../../sharing/uncommitted.ts";
import type { HookReply } from "./protocol.ts";

const ADVICE = "Say why with `cockpit report FILE… --summary TEXT --why TEXT`, or undo the change. " +
  "`git commit --no-verify` commits it anyway, and it stays unreported.";

/** `check --hook git`. Only an unreported change that breaks a claim stops a commit. An error in cockpit never does. */
export async function beforeCommit(session: Session): Promise<HookReply> {
  const breaking = [];
  let leftOut: OwnedFile[] = [];
  try {
    await requireBoardCheckedOut(session);
    breaking.push(...(await findStaged(session)).filter(({ broke }) => broke.length > 0).map(summarizeChange));
    // Before staging, so that a decision which this commit clears is cleared in it.
    await survey(session);
    if (breaking.length === 0) leftOut = await stageLedger(session);
  } catch (thrown) {
    const { message, hint } = asCockpitError(thrown);
    if (breaking.length === 0) return { ok: true, output: `cockpit could not check this commit: ${message}. ${hint}` };
  }
  if (leftOut.length > 0) {
    const branches = shortList([...new Set(leftOut.map(({ branch }) => branch))], 3);
    return {
      ok: true,
      output: `cockpit: uncommitted records of ${branches} stay out of this commit. Commit them there.`,
    };
  }
  if (breaking.length === 0) return { ok: true, output: "" };
  const title = "cockpit: this commit breaks claims with changes that nobody reported:";
  return { ok: false, output: [...titledList(title, breaking, changeLine), ADVICE].join("\n") };
}
