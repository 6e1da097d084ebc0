import { hashText } from "../../base/hash.ts";
import { abbreviates, resolveId } from "../../base/ids.ts";
import type { Session } from "../../core/session.ts";
import { showCaveats } from "../../evidence/claims/claim_record.ts";
import { openEvidence } from "../../evidence/evidence.ts";
import { ON_OLD_COMMIT } from "../../sharing/old_commit.ts";
import { reportSince } from "../changes/report_log.ts";
import { hashesOnDisk } from "../changes/versions.ts";
import { decisionLog, type DecisionParts, filesOfBreak } from "./decision_log.ts";
import { keptDiffs } from "./kept_diffs.ts";

function assemble({ asked, answered, cleared, adr }: DecisionParts) {
  if (!asked) return [];
  const { actor, branch, task, cause, ...question } = asked;
  const { option = null, choice = "", comment = "", actor: by = "", time = "" } = answered ?? {};
  return [{
    ...question,
    status: answered ? "answered" as const : cleared ? "cleared" as const : "open" as const,
    asker: actor,
    task: task ?? null,
    /** Set while the question is on a sibling worktree's branch and not on this one. */
    branch: branch ?? null,
    cause: cause ?? null,
    answer: answered ? { option, choice, comment, by, time } : null,
    /** Why its cause no longer holds. */
    cleared: cleared ?? null,
    adr: adr ?? null,
  }];
}

export type Decision = ReturnType<typeof assemble>[number];

const isOpenFinding = ({ asked, answered, cleared }: DecisionParts) => asked?.cause && !answered && !cleared;

async function allParts(session: Session): Promise<DecisionParts[]> {
  const parts = [...session.fold(decisionLog).values()];
  // Uncommitted ledger files stay through a checkout, but what cockpit found on the branch is not true of an old commit.
  const isElsewhere = parts.some(isOpenFinding) && await session.fact(ON_OLD_COMMIT);
  return isElsewhere ? parts.filter((part) => !isOpenFinding(part)) : parts;
}

const inOrder = (parts: DecisionParts[]) => parts.flatMap(assemble).sort((a, b) => a.clock - b.clock);

/** Every decision of this worktree and its siblings, oldest first; or those with these ids. */
export async function listDecisions(session: Session, ids?: ReadonlySet<string>): Promise<Decision[]> {
  return inOrder((await session.once(allParts)).filter(({ asked }) => asked && (!ids || ids.has(asked.id))));
}

/** Every board call asks for these, so past decisions are not even assembled. */
export async function openDecisions(session: Session): Promise<Decision[]> {
  return inOrder((await session.once(allParts)).filter(({ answered, cleared }) => !answered && !cleared));
}

export async function requireDecision(session: Session, typed: string): Promise<Decision> {
  const named = (await session.once(allParts)).filter(({ asked }) => asked && abbreviates(typed, asked.id));
  return resolveId(inOrder(named), typed, { kind: "Decision", listedBy: "decisions" });
}

/** Whoever is asked about an unreported change needs its author's account, once there is one. */
function reportedSince(session: Session, decision: Pick<Decision, "cause" | "time" | "status">): string {
  const { cause, time, status } = decision;
  if (cause?.kind !== "break" || status !== "open") return "";
  const report = reportSince(session, filesOfBreak(cause).map(({ path }) => path), time);
  return report ? `. Since then ${report.actor} has reported it: ${report.summary}. Why: ${report.why}` : "";
}

const VERSION_CHARS = 12;

/** What an answer is given on, besides the question's own words: its grounds' verdicts, and the changes that it is about. */
async function versionOf(
  session: Session,
  decision: Pick<Decision, "cause" | "status" | "branch">,
  verdicts: string[],
): Promise<string> {
  const { cause, status, branch } = decision;
  const isAboutFilesHere = cause?.kind === "break" && status === "open" && !branch;
  const paths = isAboutFilesHere ? filesOfBreak(cause).map(({ path }) => path) : [];
  const hashes = await hashesOnDisk(session, paths);
  return hashText(JSON.stringify([verdicts, paths.map((path) => hashes.get(path))])).slice(0, VERSION_CHARS);
}

/** Decisions as callers see them, with the present verdict of each ground. One on another branch is unverified here. */
export async function withGrounds(session: Session, decisions: readonly Decision[]) {
  const evidence = decisions.some(({ rests_on }) => rests_on.length > 0) ? openEvidence(session) : undefined;
  const shown = [];
  for (const { ground_texts, instance: _, clock: __, ...decision } of decisions) {
    const grounds = [];
    const verdicts: string[] = [];
    for (const [index, id] of decision.rests_on.entries()) {
      const { status, reasons } = decision.branch
        ? { status: "unverified" as const, reasons: [] }
        : await evidence!.verdict(id);
      verdicts.push(status, ...reasons.map(({ cause }) => cause));
      const claim = decision.branch ? undefined : evidence!.log.claims[id];
      const [judged = {}] = await evidence!.judgeClaims(claim ? [claim] : []);
      grounds.push({ id, text: (ground_texts[index] ?? "") + showCaveats(judged), status });
    }
    const version = await versionOf(session, decision, verdicts);
    const diff = decision.cause?.kind === "break" ? session.once(keptDiffs).get(decision.id) : undefined;
    shown.push({ ...decision, diff, reason: decision.reason + reportedSince(session, decision), grounds, version });
  }
  return shown;
}

export type ShownDecision = Awaited<ReturnType<typeof withGrounds>>[number];
