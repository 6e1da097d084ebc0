import { CockpitError } from "../../base/errors.ts";
import { matchId } from "../../base/ids.ts";
import { printable } from "../../base/text.ts";
import type { Session } from "../../core/session.ts";
import { isLive } from "../claims/claim_record.ts";
import { type Evidence, openEvidence } from "../evidence.ts";
import { dependentsOf } from "../explain/dependents.ts";
import { withBases } from "../explain/graph.ts";
import { REPLY_WAIT_SECONDS_MAX } from "../runs/limits.ts";
import { commandLine } from "../runs/run_record.ts";
import { noteVerdicts } from "../verdicts/sightings.ts";
import { isBroken, showReasons } from "../verdicts/verdict.ts";
import { planSteps, type Step } from "./plan.ts";
import { type Obstacle, renewClaims } from "./renew.ts";
import { isDone, type RerunReport, showStep } from "./report.ts";
import { putBackWhenIdle, type StepOutcome, takeStep } from "./take_step.ts";

/** The broken claims to renew and the runs to repeat for their own sake: all, or those under one record. */
async function targetsOf(evidence: Evidence, typed: string | undefined) {
  const dependent = typed === undefined || evidence.find(typed)
    ? undefined
    : matchId(await dependentsOf(evidence.session), typed);
  const ids = typed === undefined
    ? evidence.claims.filter(isLive).map(({ id }) => id)
    : dependent?.rests_on ?? [evidence.require(typed).id];
  const runIds = ids.filter((id) => evidence.history.get(id));
  const citing = evidence.claims.filter((claim) =>
    isLive(claim) && claim.evidence.some(({ run }) => runIds.includes(run))
  );
  const claims = withBases(evidence, [...ids, ...citing.map(({ id }) => id)]).filter(({ retracted }) => !retracted);
  // An archived claim counts only as the ground of a live one, so it is judged as a proof.
  const proofs = await evidence.proofs(claims.map(({ id }) => id));
  return { claims: claims.filter(({ id }) => isBroken(proofs.get(id)!)), runIds };
}

/** Commands come from the ledger, which anyone with a branch can write, so a person sees them first. */
function isConfirmed(session: Session, report: RerunReport): boolean {
  if (session.actor.via !== "cli") return true;
  if (session.caller.json || !Deno.stdin.isTerminal()) return false;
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

/** Runs the stale commands in dependency order, and renews each claim whose value comes out the same. */
export async function rerunStale(session: Session, typed: string | undefined, yes: boolean): Promise<RerunReport> {
  await session.admit();
  putBackWhenIdle(session);
  const deadlineMs = Date.now() + REPLY_WAIT_SECONDS_MAX * 1000;
  const evidence = openEvidence(session);
  const { claims, runIds } = await targetsOf(evidence, typed);
  const claimIds = claims.map(({ id }) => id);
  const plan = await planSteps(evidence, claims, runIds);
  const outcomes = new Map<Step, StepOutcome>();
  const describe = (step: Step) => {
    const { id, command, folder } = step.runs.at(-1)!;
    return { of: id, command: commandLine(command), folder, ...outcomes.get(step) ?? { outcome: "planned" as const } };
  };
  const proposal: RerunReport = { confirmed: false, steps: plan.map(describe), renewed: [], unrenewed: [] };
  if (plan.length > 0 && !yes && !isConfirmed(session, proposal)) return proposal;

  await noteVerdicts(session);
  const obstacles: Obstacle[] = [];
  let halted = false;
  for (const step of plan) {
    const context = { session, claims, deadlineMs, feedsOthers: plan.some(({ after }) => after.has(step)) };
    const isBlocked: boolean = halted || session.signal.aborted ||
      [...step.after].some((it) => !isDone(outcomes.get(it)!.outcome));
    const outcome: StepOutcome = isBlocked ? { outcome: "blocked" } : await outcomeOf(() => takeStep(step, context));
    outcomes.set(step, outcome);
    // Steps may share an output file, so none starts beside one that is still going, or after a Ctrl-C.
    halted ||= outcome.outcome === "running" || ["interrupted", "cancelled"].includes(outcome.message ?? "");
    const run = isDone(outcome.outcome) && outcome.run ? openEvidence(session).history.get(outcome.run) : undefined;
    // At once, because the next step of a sweep may overwrite the file.
    if (run) obstacles.push(...await renewClaims(session, claimIds, step.runs, run));
  }
  await noteVerdicts(session);

  const after = openEvidence(session);
  const proofs = await after.proofs(claimIds);
  const unrenewed = claims.filter(({ id }) => isBroken(proofs.get(id)!)).map(({ id, text }) => {
    const own = obstacles.filter(({ claim }) => claim === id);
    const message = own.find(({ moved }) => !moved)?.message ?? own[0]?.message ?? showReasons(proofs.get(id)!);
    return { id, text, status: proofs.get(id)!.status, message, moved: own.flatMap(({ moved }) => moved ?? []) };
  });
  const renewed = claimIds.filter((id) => !isBroken(proofs.get(id)!));
  return { confirmed: true, steps: plan.map(describe), renewed, unrenewed };
}
