import { AGENT_CLIENTS, type HookReply, requireCommandLine } from "../agents/hooks/protocol.ts";
import { titledList } from "../base/fit.ts";
import { plural } from "../base/text.ts";
import * as field from "../core/fields.ts";
import { logEntry } from "../core/log_entry.ts";
import { defineOperation } from "../core/operation.ts";
import type { Session } from "../core/session.ts";
import { type JudgedClaim, openEvidence } from "../evidence/evidence.ts";
import { noteVerdicts } from "../evidence/verdicts/note_verdicts.ts";
import { showReasons } from "../evidence/verdicts/verdict.ts";
import { changeLine, findUnreported, summarizeChange } from "../oversight/changes/unreported.ts";
import { reconcile } from "../oversight/decisions/automatic.ts";
import { lostLine, RECOVERY_ADVICE } from "../sharing/feature.ts";
import { removedEvents } from "../sharing/removed.ts";
import { ledgerDamage } from "./history.ts";

async function checkAll(session: Session, strict: boolean, base: string | undefined) {
  const [changes, claims] = await Promise.all([findUnreported(session, { base }), openEvidence(session).judgeClaims()]);
  if (base === undefined) await reconcile(session, { changes });
  await noteVerdicts(session);
  const removed = (await removedEvents(session)).map((event) => logEntry(event, session));
  const listed = (wanted: JudgedClaim["status"]) =>
    claims.filter(({ status }) => status === wanted).map(({ id, text, reasons }) => ({ id, text, reasons }));
  const [stale, unverified, damage] = [listed("stale"), listed("unverified"), ledgerDamage(session)];
  const ok = stale.length + changes.length + damage.length + removed.length + (strict ? unverified.length : 0) === 0;
  return {
    ok,
    stale,
    unverified,
    unreported: changes.map(summarizeChange),
    damage,
    removed,
    base,
    valid: listed("valid").length,
  };
}

type Outcome = Awaited<ReturnType<typeof checkAll>>;

function outcomeText({ ok, stale, unverified, unreported, damage, removed, valid, base }: Outcome): string {
  const claimLine = (claim: Outcome["stale"][number]) => `${claim.id} ${claim.text}: ${showReasons(claim)}`;
  const counts = [
    plural(stale.length, "stale claim"),
    plural(unreported.length, "unreported change"),
    ...unverified.length > 0 ? [plural(unverified.length, "unverified claim")] : [],
    ...damage.length > 0 ? [`${plural(damage.length, "damaged place")} in the ledger`] : [],
    ...removed.length > 0 ? [plural(removed.length, "removed record")] : [],
  ];
  return [
    ...titledList("The ledger is damaged (see `cockpit doctor`):", damage, String),
    ...titledList(`Records that a commit removed (${RECOVERY_ADVICE}):`, removed, lostLine),
    ...titledList("Stale claims (rerun or retract them):", stale, claimLine),
    ...titledList(
      `Unreported changes (revert them, or \`cockpit report${base ? ` --base ${base}` : ""}\`):`,
      unreported,
      changeLine,
    ),
    ...titledList("Unverified claims:", unverified, claimLine),
    `${ok ? "Passed" : "Failed"}: ${plural(valid, "valid claim")}, ${counts.join(", ")}.`,
  ].join("\n");
}

export const check = defineOperation({
  name: "check",
  summary: "Fail on a stale claim, an unreported change, a damaged ledger or removed records",
  effect: "read",
  input: {
    strict: field.flag("Fail on unverified claims too"),
    base: field.optional(field.line("For CI: count every change since HEAD parted from this ref")),
    hook: field.optional(field.choice("Act as this program's hook", ["git", ...AGENT_CLIENTS])),
  },
  cli: { example: "cockpit check --base origin/main" },
  async run({ strict = false, base, hook }, session): Promise<Outcome | HookReply> {
    if (!hook) return checkAll(session, strict, base);
    requireCommandLine(session);
    if (hook === "git") return (await import("../agents/hooks/commit.ts")).beforeCommit(session);
    return (await import("../agents/hooks/turn.ts")).onTurnEvent(session, hook);
  },
  render: (result) => "output" in result ? result.output : outcomeText(result),
  exitCode: ({ ok }) => ok ? 0 : 1,
});
