import { relative, resolve } from "pathe";
import { CockpitError } from "../../base/errors.ts";
import { newId, resolveId } from "../../base/ids.ts";
import { isBelow } from "../../base/paths.ts";
import type { Session } from "../../core/session.ts";
import type { Transaction } from "../../core/transaction.ts";
import { realPath } from "../../store/files.ts";
import { type Evidence, isClaim, openEvidence } from "../evidence.ts";
import type { RunRecord } from "../runs/run_record.ts";
import { unsupportedNumbers } from "../values/number_check.ts";
import { cite } from "./cite.ts";
import {
  type Address,
  type Citation,
  type Claim,
  type ClaimRecord,
  hasSelector,
  isLive,
  showCitation,
} from "./claim_record.ts";

export interface ClaimRequest {
  text: string;
  addresses: Address[];
  /** Claims, or runs whose success is evidence. */
  restsOn: string[];
  premises: string[];
  hypothesis?: string;
  /** The claim to renew or replace; else a name for the new one. */
  id?: string;
}

/** People type a path from where they stand, agents from the root or from the run's folder: take the one it wrote. */
function outputPath(typed: string | undefined, run: RunRecord, { cwd, workspace: { root } }: Session) {
  if (typed === undefined) return undefined;
  const spellings = [cwd, root, resolve(root, run.folder)].map((folder) => resolve(folder, typed));
  const wrote = (path: string) => Object.hasOwn(run.outputs ?? {}, path);
  const inside = spellings.filter((path) => isBelow(root, path));
  const paths = [...inside, ...inside.map(realPath)].map((path) => relative(root, path));
  return paths.find(wrote) ?? (typed === "stdout" ? undefined : paths[0] ?? typed);
}

function requireSupportedNumbers(text: string, citations: Citation[]): void {
  const cited = citations.filter(hasSelector);
  const unsupported = unsupportedNumbers(text, cited.map(({ value }) => value));
  if (unsupported.length === 0) return;
  const message = `The text says "${unsupported.slice(0, 5).join('" and "')}", but the evidence is ` +
    cited.slice(0, 5).map(showCitation).join("; ");
  const hint = "State the real value (rounding is fine), or cite both values of a difference or a ratio";
  throw new CockpitError("refused", message, hint);
}

/** Equal for two claims that differ at most in which runs gave their values. */
function substance({ text, evidence, rests_on = [], premises = [], hypothesis }: Omit<ClaimRecord, "id">): string {
  const values = evidence.map(({ path, match, digest }) => [path, match, digest]);
  return JSON.stringify([text, values, rests_on, premises, hypothesis]);
}

/** An id that was replaced stands for the claim that replaced it. */
function latestVersion(evidence: Evidence, typed: string): Claim | undefined {
  // A short name such as "c1" must not be taken for the start of some claim's id.
  let claim = typed.startsWith("claim-")
    ? evidence.findClaim(typed)
    : evidence.claims.findLast(({ alias, id }) => alias === typed || id === `claim-${typed}`);
  while (claim?.retracted?.replacedBy) claim = evidence.log.claims[claim.retracted.replacedBy];
  return claim;
}

async function checkRequest(evidence: Evidence, request: ClaimRequest): Promise<Omit<ClaimRecord, "id">> {
  const grounds = [...new Set(request.restsOn.map((typed) => evidence.require(typed)))];
  const bases = grounds.filter(isClaim);
  for (const { id } of bases) await evidence.requireProof(id);
  const successes = grounds.filter((ground) => !isClaim(ground)).map(({ id }): Address => ({ run: id }));
  const citations = [];
  for (const address of [...request.addresses, ...successes]) {
    const run = resolveId(evidence.runs, address.run, { kind: "Finished run", listedBy: "runs" });
    citations.push(await cite(evidence, run, { ...address, path: outputPath(address.path, run, evidence.session) }));
  }
  requireSupportedNumbers(request.text, [...citations, ...bases.flatMap((base) => base.evidence)]);
  const premises = request.premises.map((typed) => {
    const premise = resolveId(Object.values(evidence.log.premises), typed, { kind: "Premise", listedBy: "status" });
    if (!premise.rejected) return premise.id;
    throw new CockpitError("refused", `${premise.id} was rejected: ${premise.text}`, "Do not lean on that premise");
  });
  return {
    text: request.text,
    evidence: citations,
    ...(bases.length > 0 && { rests_on: bases.map(({ id }) => id) }),
    ...(premises.length > 0 && { premises }),
    hypothesis: request.hypothesis,
  };
}

function store(evidence: Evidence, request: ClaimRequest, content: Omit<ClaimRecord, "id">, transaction: Transaction) {
  const earlier = request.id === undefined ? undefined : latestVersion(evidence, request.id);
  if (!earlier && /^(run|claim)-/.test(request.id ?? "")) {
    const hint = "Give the id of a claim to replace, a short name of your own such as C1, or no id";
    throw new CockpitError("not_found", `Claim not found with ID: ${request.id}`, hint);
  }
  if (earlier && content.rests_on?.includes(earlier.id)) {
    throw new CockpitError(
      "refused",
      `A claim cannot rest on ${earlier.id}, which it replaces`,
      "Leave out one of them",
    );
  }
  if (earlier && isLive(earlier) && substance(earlier) === substance(content)) {
    transaction.record("claim.renewed", { id: earlier.id, evidence: content.evidence });
    return { id: earlier.id, renewed: true };
  }
  const alias = earlier ? earlier.alias : request.id;
  const record: ClaimRecord = { id: newId("claim"), ...content, alias, replaces: earlier?.id };
  transaction.record("claim.recorded", record);
  return { id: record.id, renewed: false };
}

/**
 * Passes a claim through the gate and records it. The evidence is read before the lock is taken, since that can be
 * slow; whatever changes in between makes the claim stale like any later change.
 */
export async function recordClaim(session: Session, request: ClaimRequest) {
  await session.admit();
  const content = await checkRequest(openEvidence(session), request);
  return await session.write((transaction) => store(openEvidence(session), request, content, transaction));
}
