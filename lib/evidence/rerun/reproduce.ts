// Records what came of running a claim's whole chain again.

import type { Session } from "../../core/session.ts";
import { claimsUnder } from "../claims/cited_values.ts";
import { type Claim, showAddress } from "../claims/claim_record.ts";
import { REPRODUCED, type Reproduction } from "../claims/reproduction_log.ts";
import { type Evidence, openEvidence } from "../evidence.ts";
import { endedByItself } from "../runs/endings.ts";
import { isSameValue, showValue } from "../values/value.ts";
import type { Step } from "./plan.ts";
import type { Obstacle } from "./renew.ts";
import type { StepOutcome } from "./take_step.ts";
import { unrecordedCache } from "./unrecorded_cache.ts";

/** `steps` has the outcome of each step of `plan`. */
type Attempt = { plan: Step[]; steps: StepOutcome[]; obstacles: Obstacle[] };
type Finding = Pick<Reproduction, "outcome" | "message">;

/** A new run that read what an old one left, such as a cache, has not computed its result again. */
async function leftover(evidence: Evidence, runIds: string[]): Promise<string | undefined> {
  const runs = runIds.flatMap((id) => evidence.history.get(id) ?? []);
  for (const run of runs) {
    const link = run.upstream?.find(({ run, assumed }) => !assumed && !runIds.includes(run));
    if (link) return `${run.id} used what ${link.run} had left in ${link.paths[0]}: have it compute that afresh`;
    const cache = await unrecordedCache(run, runs, await evidence.present());
    if (cache) return `${run.id} read ${cache}, a cache that no recorded run wrote: move that away, and try again`;
  }
}

/** `versions` are the claim and those under it, as they were before the attempt. */
async function findingOf(
  evidence: Evidence,
  versions: Claim[],
  steps: StepOutcome[],
  obstacles: Obstacle[],
): Promise<Finding> {
  const own = obstacles.filter(({ claim }) => versions.some(({ id }) => id === claim));
  const { moved, message } = own.find(({ differing }) => differing) ?? {};
  if (moved) {
    return { outcome: "differs", message: `${moved.address} was ${showValue(moved.old)}, now ${showValue(moved.new)}` };
  }
  if (message) return { outcome: "differs", message };
  const failed = steps.find(({ outcome }) => outcome === "failed");
  if (failed) return { outcome: "inconclusive", message: `${failed.run} failed (${failed.message})` };
  const reused = await leftover(evidence, steps.map(({ run }) => run!));
  if (reused) return { outcome: "inconclusive", message: reused };
  const skipped = own.find(({ found }) => found)?.found;
  if (skipped) {
    return { outcome: "inconclusive", message: `the command found the old ${skipped}: move that away, and try again` };
  }
  // An obstacle's own message may quote a file that git ignores.
  if (own.length > 0) {
    return { outcome: "inconclusive", message: "the new runs could not be cited in place of the old" };
  }
  const changed = versions.flatMap(({ id, evidence: before }) => {
    return evidence.log.claims[id]!.evidence.filter((now, index) => !isSameValue(now, before[index]!));
  });
  if (changed.length === 0) return { outcome: "same" };
  return { outcome: "fits", message: `${showAddress(changed[0]!)} is now ${showValue(changed[0]!.value)}` };
}

/** `claims` are as they were before. An attempt that was refused, cut short or is still going says nothing of them. */
export async function recordReproductions(
  session: Session,
  claims: Claim[],
  attempt: Attempt,
): Promise<Reproduction[]> {
  const evidence = openEvidence(session);
  const reproductions: Reproduction[] = [];
  for (const claim of claims) {
    const ids = [claim, ...claimsUnder(evidence.log, claim)].map(({ id }) => id);
    const versions = claims.filter(({ id }) => ids.includes(id));
    const cited = versions.flatMap(({ evidence }) => evidence.map(({ run }) => run));
    const chain = evidence.history.withUpstream(cited).map(({ id }) => id);
    const steps = attempt.steps.filter((_, index) => attempt.plan[index]!.runs.some(({ id }) => chain.includes(id)));
    const hasFailed = steps.some(({ outcome, run }) =>
      outcome === "failed" && endedByItself(evidence.history.get(run!)!)
    );
    const isWhole = cited.every((id) => chain.includes(id)) && steps.every(({ outcome }) => outcome === "ran");
    if (steps.length === 0 || (!isWhole && !hasFailed)) continue;
    const runs = steps.flatMap(({ run }) => run ?? []);
    const finding = await findingOf(evidence, versions, steps, attempt.obstacles);
    reproductions.push({ id: claim.id, ...finding, runs, of: chain });
  }
  if (reproductions.length === 0) return [];
  await session.write((transaction) => {
    for (const reproduction of reproductions) transaction.record(REPRODUCED, reproduction);
  }, { admit: false });
  return reproductions;
}
