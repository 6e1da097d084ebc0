// A claim that is stated anew with no evidence of its own takes that of the claim which it replaces.

import type { Evidence } from "../evidence.ts";
import { invocationKey } from "../runs/invocation_key.ts";
import type { RunRecord } from "../runs/run_record.ts";
import type { Address, Citation, Claim } from "./claim_record.ts";
import { latestVersion } from "./latest_version.ts";
import type { ClaimRequest } from "./record_claim.ts";
import { addressIn } from "./written_value.ts";

/** Where one command ran once for each setting of an earlier step, only those steps tell its runs apart. */
function chainOf({ history }: Evidence, run: RunRecord): string {
  const steps = new Set([run]);
  // The loop also visits the runs that it adds.
  for (const { upstream = [] } of steps) {
    for (const link of upstream) {
      const earlier = link.assumed ? undefined : history.get(link.run);
      if (earlier) steps.add(earlier);
    }
  }
  return JSON.stringify([...new Set([...steps].map((step) => invocationKey(history, step)))].sort());
}

/** The same place in a valid repeat of a stale cited run. Without one it is unchanged, and the gate says why it fails. */
async function presentAddress(evidence: Evidence, citation: Citation): Promise<Address> {
  const cited = evidence.history.get(citation.run);
  const isStale = (await evidence.claimJudge.runReasons(citation)).length > 0;
  const repeat = cited && isStale
    ? await evidence.runJudge.validRepeat(cited, (other) => chainOf(evidence, other) === chainOf(evidence, cited))
    : undefined;
  const { path, stream, key, match } = repeat ? addressIn(repeat, cited!, citation) : citation;
  return { run: repeat?.id ?? citation.run, path: path ?? stream, key, match };
}

export async function withGroundsOf(evidence: Evidence, earlier: Claim, request: ClaimRequest): Promise<ClaimRequest> {
  const addresses = [];
  for (const citation of earlier.evidence) addresses.push(await presentAddress(evidence, citation));
  return {
    ...request,
    addresses,
    restsOn: (earlier.rests_on ?? []).map((id) => latestVersion(evidence, id)?.id ?? id),
    premises: request.premises.length > 0 ? request.premises : earlier.premises ?? [],
    hypothesis: request.hypothesis ?? earlier.hypothesis,
  };
}
