import { hashText } from "../../base/hash.ts";
import type { Session } from "../../core/session.ts";
import { showCaveats } from "../../evidence/claims/claim_record.ts";
import { openEvidence } from "../../evidence/evidence.ts";
import type { Status } from "../../evidence/verdicts/verdict.ts";
import { reportSince } from "../changes/report_log.ts";
import { hashesOnDisk } from "../changes/versions.ts";
import { filesOfBreak } from "./decision_log.ts";
import { keptDiffs } from "./kept_diffs.ts";
import type { Decision } from "./list.ts";

/** A decision as callers see it. */
export type ShownDecision = Omit<Decision, "ground_texts" | "instance" | "clock"> & {
  /** Of a break: the start of its changes' diff, if this clone has kept it. */
  diff: string | undefined;
  /** The runs and claims of `rests_on`, each with its present verdict. */
  grounds: { id: string; text: string; status: Status }[];
  /** Changes whenever the grounds' verdicts do, or the files that a break is about. */
  version: string;
};

/** Whoever is asked about an unreported change needs its author's account, once there is one. */
function reportedSince(session: Session, decision: Pick<Decision, "cause" | "time" | "status">): string {
  const { cause, time, status } = decision;
  if (cause?.kind !== "break" || status !== "open") return "";
  const report = reportSince(session, filesOfBreak(cause).map(({ path }) => path), time);
  return report ? `. Since then ${report.actor} has reported it: ${report.summary}. Why: ${report.why}` : "";
}

const VERSION_CHARS = 12;

/** A hash of what the answer depends on, besides the question: the grounds' verdicts, and the files of a break. */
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

/** A ground of a decision that is on another branch is unverified here. */
export async function asShown(session: Session, stored: Decision): Promise<ShownDecision> {
  const { ground_texts, instance: _instance, clock: _clock, ...decision } = stored;
  const grounds: ShownDecision["grounds"] = [];
  const verdicts: string[] = [];
  for (const [index, id] of decision.rests_on.entries()) {
    const { status, causes, caveats } = decision.branch ? NOT_HERE : await judgeGround(session, id);
    verdicts.push(status, ...causes);
    grounds.push({ id, text: (ground_texts[index] ?? "") + caveats, status });
  }
  const version = await versionOf(session, decision, verdicts);
  const diff = decision.cause?.kind === "break" ? session.once(keptDiffs).get(decision.id) : undefined;
  return { ...decision, diff, reason: decision.reason + reportedSince(session, decision), grounds, version };
}

export async function withGrounds(session: Session, decisions: readonly Decision[]): Promise<ShownDecision[]> {
  const shown: ShownDecision[] = [];
  for (const decision of decisions) shown.push(await asShown(session, decision));
  return shown;
}

type JudgedGround = { status: Status; causes: string[]; caveats: string };

const NOT_HERE: JudgedGround = { status: "unverified", causes: [], caveats: "" };

async function judgeGround(session: Session, id: string): Promise<JudgedGround> {
  const evidence = openEvidence(session);
  const { status, reasons } = await evidence.verdict(id);
  const claim = evidence.log.claims[id];
  const caveats = claim ? showCaveats((await evidence.judgeClaims([claim]))[0]!) : "";
  return { status, causes: reasons.map(({ cause }) => cause), caveats };
}
