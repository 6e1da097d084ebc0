import { titledList } from "../../base/fit.ts";
import { plural } from "../../base/text.ts";
import { judgeChecks, type JudgedCheck } from "../../checks/judge.ts";
import { runsOfCheck } from "../../checks/runs_of_check.ts";
import { notPassing, showCheck } from "../../checks/wording.ts";
import { type LogEntry, logEntry } from "../../core/log_entry.ts";
import type { Session } from "../../core/session.ts";
import { citationsUnder } from "../../evidence/claims/cited_values.ts";
import { showCaveats } from "../../evidence/claims/claim_record.ts";
import { openEvidence } from "../../evidence/evidence.ts";
import { type ListedClaim, listedClaim } from "../../evidence/overview.ts";
import { documentsOf } from "../../evidence/quotes/documents.ts";
import { type Quote, showQuote, showUnmarked } from "../../evidence/quotes/quote.ts";
import { type QuoteReview, reviewQuotes } from "../../evidence/quotes/review_quotes.ts";
import { noteVerdicts } from "../../evidence/verdicts/note_verdicts.ts";
import { showReasons, type Status } from "../../evidence/verdicts/verdict.ts";
import { needsReport, type ReportPolicy, reportPolicy } from "../../oversight/changes/policy.ts";
import { changeLine, type ChangeSummary, findUnreported, summarizeChange } from "../../oversight/changes/unreported.ts";
import { reconcile } from "../../oversight/decisions/automatic.ts";
import { RECOVERY_ADVICE } from "../../sharing/lost.ts";
import { lostLine } from "../../sharing/lost_report.ts";
import { isShallow, removedEvents, removedOutOfReach, SHALLOW_NOTE } from "../../sharing/removed.ts";
import { ledgerDamage } from "../ledger_damage.ts";

interface StaleClaim extends ListedClaim {
  /** It is outdated and says only that listed checks pass, so it fails `check` no sooner than they do. */
  of_checks?: true;
}

interface Facts extends QuoteReview {
  checks: JudgedCheck[];
  stale: StaleClaim[];
  unverified: ListedClaim[];
  /** The number of valid claims. */
  valid: number;
  unreported: ChangeSummary[];
  reports: ReportPolicy;
  damage: string[];
  removed: LogEntry[];
  /** Git's history is cut short, so `removed` may be too. */
  shallow?: true;
  base?: string;
}

export type Outcome = Facts & { ok: boolean };

/** One kind of thing that `check` looks for, with what it found. */
export interface Finding {
  title: string;
  /** For counting them, such as "stale claim". */
  noun: string;
  lines: string[];
  fails: "always" | "strict" | "never";
  /** It is counted in the verdict even when nothing was found. */
  alwaysCounted?: true;
  ofChecks?: true;
}

export async function checkAll(session: Session, strict: boolean, base: string | undefined): Promise<Outcome> {
  const evidence = openEvidence(session);
  const [changes, claims, documents] = await Promise.all([
    findUnreported(session, { base }),
    evidence.judgeClaims(),
    documentsOf(session),
  ]);
  const quoted = await reviewQuotes(session, documents);
  const checks = await judgeChecks(session);
  if (base === undefined) await reconcile(session, { changes });
  await noteVerdicts(session);
  const listed = (wanted: Status): ListedClaim[] =>
    claims.filter(({ status }) => status === wanted).map((claim) => listedClaim(evidence.log, claim));
  const facts: Facts = {
    checks,
    stale: await withChecksMarked(session, checks, listed("stale")),
    unverified: listed("unverified"),
    valid: listed("valid").length,
    ...quoted,
    unreported: changes.map(summarizeChange),
    reports: await reportPolicy(session),
    damage: ledgerDamage(session),
    removed: [
      ...(await removedEvents(session)).map((event) => logEntry(event, session)),
      ...await removedOutOfReach(session),
    ],
    ...isShallow(session) && { shallow: true },
    base,
  };
  const isFailure = ({ fails, lines }: Finding): boolean =>
    lines.length > 0 && (fails === "always" || (fails === "strict" && strict));
  const ok = !findingsOf(facts).some(isFailure);
  return { ok, ...facts };
}

async function withChecksMarked(session: Session, checks: JudgedCheck[], stale: ListedClaim[]): Promise<StaleClaim[]> {
  if (checks.length === 0 || stale.length === 0) return stale;
  const evidence = openEvidence(session);
  const { keys } = await evidence.present();
  const checkRuns = new Set(
    checks.flatMap((check) => runsOfCheck(session, check, keys)).map(({ record }) => record.id),
  );
  return stale.map((claim) => {
    const citations = citationsUnder(evidence.log, evidence.log.claims[claim.id]!);
    return claim.outdated && citations.every(({ run }) => checkRuns.has(run)) ? { ...claim, of_checks: true } : claim;
  });
}

function claimLine(claim: ListedClaim): string {
  return `${claim.id} ${claim.text}${showCaveats(claim)}: ${showReasons(claim)}`;
}

/** Gravest first. */
export function findingsOf(
  { checks, stale, unverified, unreported, reports, damage, removed, base, quotes, unmarked }: Facts,
): Finding[] {
  const quotesThatAre = (wanted: Quote["status"]): string[] =>
    quotes.filter(({ status }) => status === wanted).map(showQuote);
  return [
    { title: "The ledger is damaged (see `cockpit doctor`)", noun: "damaged place", lines: damage, fails: "always" },
    {
      title: `Records that a commit removed (${RECOVERY_ADVICE})`,
      noun: "removed record",
      lines: removed.map(lostLine),
      fails: "always",
    },
    {
      title: "Failing checks",
      noun: "failing check",
      ofChecks: true,
      lines: checks.filter(({ state }) => state === "failing").map(showCheck),
      fails: "always",
    },
    {
      title: "Stale claims (rerun or retract them)",
      noun: "stale claim",
      alwaysCounted: true,
      lines: stale.filter(({ of_checks }) => !of_checks).map(claimLine),
      fails: "always",
    },
    { title: "Lines that quote stale claims", noun: "stale quote", lines: quotesThatAre("stale"), fails: "always" },
    {
      title: "Wrong quotes (`cockpit quotes --update` rewrites their digits)",
      noun: "wrong quote",
      lines: quotesThatAre("wrong"),
      fails: "always",
    },
    {
      title: `Unreported changes (revert them, or \`cockpit report${base ? " --base REF" : ""}\`)`,
      noun: "unreported change",
      alwaysCounted: true,
      lines: unreported.filter((change) => needsReport(change, reports)).map(changeLine),
      fails: "always",
    },
    {
      title: "Checks that have not run on this code (`cockpit verify` runs them)",
      noun: "outdated check",
      ofChecks: true,
      lines: notPassing(checks).filter(({ state }) => state !== "failing").map(showCheck),
      fails: "strict",
    },
    {
      title: "Claims that a check passed, on code that has changed since",
      noun: "outdated claim",
      lines: stale.filter(({ of_checks }) => of_checks).map(claimLine),
      fails: "strict",
    },
    { title: "Unverified claims", noun: "unverified claim", lines: unverified.map(claimLine), fails: "strict" },
    { title: "Unverified quotes", noun: "unverified quote", lines: quotesThatAre("unverified"), fails: "strict" },
    {
      title: "Unmarked numbers that may be out of date",
      noun: "unmarked number",
      lines: unmarked.map(showUnmarked),
      fails: "never",
    },
    {
      title: "Uncommitted changes, needing no report",
      noun: "uncommitted change",
      lines: unreported.filter((change) => !needsReport(change, reports)).map(changeLine),
      fails: "never",
    },
  ];
}

/** Such as "Failed: 2 passing checks, 3 valid claims, 1 stale claim." */
export function verdictLine(outcome: Outcome): string {
  const { ok, checks, valid } = outcome;
  const counted = findingsOf(outcome).filter(({ lines, alwaysCounted }) => alwaysCounted || lines.length > 0);
  const counts = [
    ...checks.length > 0 ? [plural(checks.length - notPassing(checks).length, "passing check")] : [],
    plural(valid, "valid claim"),
    ...counted.map(({ noun, lines }) => plural(lines.length, noun)),
  ];
  // "Passed" would be read as "the tests passed", which nobody knows while a check has yet to run on this code.
  const good = notPassing(checks).length === 0 ? "Passed" : "Nothing failed, but not all checks have run";
  return `${ok ? good : "Failed"}: ${counts.join(", ")}.`;
}

export function outcomeText(outcome: Outcome): string {
  const lists = findingsOf(outcome).flatMap(({ title, lines }) => titledList(`${title}:`, lines, String));
  return [...lists, ...outcome.shallow ? [SHALLOW_NOTE] : [], verdictLine(outcome)].join("\n");
}
