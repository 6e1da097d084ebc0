import { CockpitError } from "../../base/errors.ts";
import { REPLY_WAIT_SECONDS_MAX } from "../../base/limits.ts";
import { printable } from "../../base/text.ts";
import type { Session } from "../../core/session.ts";
import { type Claim, isLive, showAddress } from "../claims/claim_record.ts";
import { type Evidence, openEvidence } from "../evidence.ts";
import { showCommand } from "../execute/invocation.ts";
import { adviceOnLostProof, dependentNamed } from "../explain/dependents.ts";
import { withBases } from "../explain/graph.ts";
import { isSameValue } from "../values/value.ts";
import { noteVerdicts } from "../verdicts/note_verdicts.ts";
import { isBroken, showReasons } from "../verdicts/verdict.ts";
import { planSteps, type Step } from "./plan.ts";
import { type Obstacle, renewClaims } from "./renew.ts";
import { isDone, type RerunReport, showStep } from "./report.ts";
import { recordReproductions } from "./reproduce.ts";
import { presentMean, restateSummaries } from "./restate.ts";
import { type StepOutcome, takeStep } from "./take_step.ts";

/** The run or claim that `typed` names, or those that the task or ADR of that name cites. Without it, all live claims. */
async function idsNamedBy(evidence: Evidence, typed: string | undefined): Promise<readonly string[]> {
  if (typed === undefined) return evidence.claims.filter(isLive).map(({ id }) => id);
  const dependent = await dependentNamed(evidence, typed);
  return dependent?.rests_on ?? [evidence.require(typed).id];
}

/** The broken claims to renew and the runs to repeat for their own sake: all, or those under one record. */
async function targetsOf(
  evidence: Evidence,
  typed: string | undefined,
  force: boolean,
): Promise<{ claims: Claim[]; runIds: string[] }> {
  const ids = await idsNamedBy(evidence, typed);
  const runIds = ids.filter((id) => evidence.history.get(id));
  const citing = evidence.claims.filter((claim) =>
    isLive(claim) && claim.evidence.some(({ run }) => runIds.includes(run))
  );
  const claims = withBases(evidence, [...ids, ...citing.map(({ id }) => id)]).filter(({ retracted }) => !retracted);
  // An archived claim counts only as the ground of a live one, so it is judged as a proof.
  const proofs = await evidence.proofs(claims.map(({ id }) => id));
  // A claim that is valid only by a vouch is run again if it was asked for by name.
  const isDue = ({ id }: Claim): boolean =>
    force || isBroken(proofs.get(id)!) || (typed !== undefined && !!evidence.claimJudge.vouchFor(id));
  // Copies, since a renewal changes the claim in the log.
  return { claims: claims.filter(isDue).map((claim) => ({ ...claim })), runIds };
}

/** With nothing left to run, a task may still be stale. "Nothing is stale" would be untrue of it. */
async function refuseLostProof(evidence: Evidence, typed: string): Promise<void> {
  const dependent = await dependentNamed(evidence, typed);
  const advice = dependent && adviceOnLostProof(evidence, dependent);
  if (!advice) return;
  const message = `No rerun can renew ${dependent.id}, as it cites a claim that was retracted or replaced`;
  throw new CockpitError("refused", message, advice);
}

/** Commands come from the ledger, which anyone with a branch can write, so a person sees them first. */
function isConfirmed(session: Session, report: RerunReport): boolean {
  if (!session.frontEnd.ownProcess) return true;
  if (session.caller.json || session.actor.shell !== undefined || !session.frontEnd.reachesPerson()) return false;
  console.error(printable(report.steps.map(showStep).join("\n")));
  return confirm("Run these commands?");
}

async function outcomeOf(attempt: () => Promise<StepOutcome>): Promise<StepOutcome> {
  try {
    return await attempt();
  } catch (error) {
    if (!(error instanceof CockpitError)) throw error;
    return { outcome: "refused", message: `${error.message}. ${error.hint}` };
  }
}

function reportOf(
  { workspace }: Session,
  step: Step,
  outcome: StepOutcome = { outcome: "planned" },
): RerunReport["steps"][number] {
  const run = step.runs.at(-1)!;
  return { of: run.id, command: showCommand(workspace.root, run), folder: run.folder, ...outcome };
}

async function takeSteps(
  session: Session,
  plan: Step[],
  claims: Claim[],
  deadlineMs: number,
): Promise<{ steps: RerunReport["steps"]; obstacles: Obstacle[] }> {
  const outcomes = new Map<Step, StepOutcome>();
  const obstacles: Obstacle[] = [];
  let halted = false;
  for (const step of plan) {
    const context = { session, claims, deadlineMs, feedsOthers: plan.some(({ after }) => after.has(step)) };
    const isBlocked: boolean = halted || session.signal.aborted ||
      [...step.after].some((earlier) => !isDone(outcomes.get(earlier)!.outcome));
    const outcome: StepOutcome = isBlocked ? { outcome: "blocked" } : await outcomeOf(() => takeStep(step, context));
    outcomes.set(step, outcome);
    const run = openEvidence(session).history.get(outcome.run ?? "");
    // Steps may share an output file, so none starts beside one that is still going, or after a Ctrl-C.
    halted ||= outcome.outcome === "running" || run?.ending === "interrupted" || run?.ending === "cancelled";
    // At once, because the next step of a sweep may overwrite the file.
    if (run && isDone(outcome.outcome)) obstacles.push(...await renewClaims(session, claims, step.runs, run));
  }
  return { steps: plan.map((step) => reportOf(session, step, outcomes.get(step))), obstacles };
}

type ClaimOutcomes = Pick<RerunReport, "renewed" | "within_text" | "unrenewed">;

/** Which claims were renewed. `isWhole` means that every step was done, so no old value is left among the new ones. */
async function claimOutcomes(
  session: Session,
  claims: Claim[],
  obstacles: Obstacle[],
  isWhole: boolean,
): Promise<ClaimOutcomes> {
  const evidence = openEvidence(session);
  const proofs = await evidence.proofs(claims.map(({ id }) => id));
  const sorted: ClaimOutcomes = { renewed: [], within_text: [], unrenewed: [] };
  for (const { id, text, evidence: before } of claims) {
    const verdict = proofs.get(id)!;
    const own = obstacles.filter(({ claim }) => claim === id);
    const moved = own.flatMap(({ moved }) => moved ?? []);
    const message = own[0]?.message ?? (showReasons(verdict) || "it still stands on a vouch");
    // A command that is not repeatable can move a value while the run that was cited is still valid.
    if (isBroken(verdict) || moved.length > 0 || evidence.claimJudge.vouchFor(id)) {
      const mean = moved.length > 0 && isWhole ? presentMean(evidence.log.claims[id]!, own) : undefined;
      sorted.unrenewed.push({ id, text, status: verdict.status, message, moved, ...mean && { mean } });
      continue;
    }
    sorted.renewed.push(id);
    for (const [index, now] of evidence.log.claims[id]!.evidence.entries()) {
      const old = before[index]!;
      if (isSameValue(now, old)) continue;
      sorted.within_text.push({ claim: id, address: showAddress(now), run: now.run, old: old.value, new: now.value });
    }
  }
  return sorted;
}

/**
 * Runs the stale commands in dependency order, and renews each claim whose text still holds. With `force` it runs the
 * whole chain of one record, and notes whether its claims were reproduced.
 */
export async function rerunStale(
  session: Session,
  { id, yes = false, force = false }: { id?: string; yes?: boolean; force?: boolean },
): Promise<RerunReport> {
  if (force && id === undefined) {
    throw new CockpitError("usage", "Nothing is named to reproduce", "Name a claim, as in: cockpit rerun ID --force");
  }
  const deadlineMs = performance.now() + REPLY_WAIT_SECONDS_MAX * 1000;
  await session.admit();
  const evidence = openEvidence(session);
  const { claims, runIds } = await targetsOf(evidence, id, force);
  if (force && claims.length + runIds.length === 0) {
    throw new CockpitError("refused", `"${id}" was retracted or replaced`, "See `cockpit claims` for those that stand");
  }
  const plan = await planSteps(evidence, claims, runIds, force);
  if (id !== undefined && plan.length + claims.length === 0) await refuseLostProof(evidence, id);
  const planned = plan.map((step) => reportOf(session, step));
  const nothing = { renewed: [], within_text: [], restated: [], reproductions: [], unrenewed: [] };
  const proposal = { confirmed: false, steps: planned, ...nothing };
  if (plan.length > 0 && !yes && !isConfirmed(session, proposal)) return proposal;
  await noteVerdicts(session);
  const { steps, obstacles } = await takeSteps(session, plan, claims, deadlineMs);
  const reproductions = force ? await recordReproductions(session, claims, { plan, steps, obstacles }) : [];
  // A value that was not reproduced must be reported, and rewording the claim would hide it.
  const restated = force ? [] : await restateSummaries(session, claims, obstacles);
  await noteVerdicts(session);
  const others = claims.filter((claim) => !restated.some(({ replaces }) => replaces === claim.id));
  const isWhole = steps.every(({ outcome }) => isDone(outcome));
  return {
    confirmed: true,
    steps,
    restated,
    reproductions,
    ...await claimOutcomes(session, others, obstacles, isWhole),
  };
}
