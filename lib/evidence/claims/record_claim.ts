import { relative, resolve } from "pathe";
import { CockpitError } from "../../base/errors.ts";
import { newId, resolveId } from "../../base/ids.ts";
import type { Session } from "../../core/session.ts";
import type { Transaction } from "../../core/transaction.ts";
import { meaningsOf } from "../../core/typed_path.ts";
import { withHome, withoutHome } from "../../platform/user.ts";
import { realPath } from "../../store/files.ts";
import { type Evidence, isClaim, openEvidence } from "../evidence.ts";
import { allowedPath } from "../outside/allowed.ts";
import { outputOf, type RunRecord } from "../runs/run_record.ts";
import { isSameValue } from "../values/value.ts";
import { TextCheck } from "./check_text.ts";
import { cite } from "./cite.ts";
import { type Address, type Citation, type Claim, type ClaimRecord, isLive, type Summary } from "./claim_record.ts";
import { comparisonsFor } from "./compare_repeats.ts";
import { COMPARED } from "./comparison_log.ts";
import { requireHypothesis } from "./known_hypotheses.ts";
import { latestVersion } from "./latest_version.ts";

export interface ClaimRequest {
  text: string;
  addresses: Address[];
  /** Claims, or runs whose success is evidence. */
  restsOn: string[];
  premises: string[];
  hypothesis?: string;
  /** The claim to renew or replace; else a name for the new one. */
  id?: string;
  summary?: Summary;
}

/** An outside file as records name it. Links are followed only in an allowed folder, since no other can be looked at. */
async function outsideNames(typed: string, run: RunRecord, evidence: Evidence): Promise<string[]> {
  const { cwd, workspace: { root } } = evidence.session;
  const present = await evidence.present();
  const paths = [cwd, root, run.folder].map((folder) => resolve(root, folder, withHome(typed)));
  return paths.map((path) => withoutHome(allowedPath(path, present) ? realPath(path) : path));
}

/** Of the files that a caller may mean, the one that the run wrote; else the stream of that name. */
async function sourceOf(typed: string | undefined, run: RunRecord, evidence: Evidence): Promise<Partial<Address>> {
  if (typed === undefined) return {};
  const { session, session: { workspace: { root } } } = evidence;
  const meanings = meaningsOf(session, typed, [run.folder]);
  const throughLinks = meanings.map((path) => realPath(`${root}/${path}`));
  const outside = [...throughLinks.map(withoutHome), ...await outsideNames(typed, run, evidence)];
  const inside = [...meanings, ...throughLinks.map((path) => relative(root, path))];
  const written = inside.find((path) => outputOf(run, path)) ??
    outside.find((name) => Object.hasOwn(run.outsideOutputs ?? {}, name));
  if (written === undefined && typed === "stdout") return { path: undefined };
  if (written === undefined && typed === "stderr") return { path: undefined, stream: "stderr" };
  return { path: written ?? meanings[0] ?? typed };
}

type Content = Omit<ClaimRecord, "id">;

/** `renewed` means that an existing claim got new evidence, and no new claim was made. */
type Stored = { id: string; renewed: boolean };

/** Whether two claims differ at most in which runs gave their values. */
function isRestated(earlier: Claim, content: Content): boolean {
  const substance = ({ text, evidence, rests_on = [], premises = [], hypothesis }: Content): string =>
    JSON.stringify([text, evidence.map(({ path, match }) => [path, match]), rests_on, premises, hypothesis]);
  return isLive(earlier) && substance(earlier) === substance(content) &&
    earlier.evidence.every((old, index) => isSameValue(old, content.evidence[index]!));
}

async function checkRequest(evidence: Evidence, request: ClaimRequest): Promise<Content> {
  if (request.hypothesis !== undefined) requireHypothesis(evidence.session, request.hypothesis);
  const grounds = [...new Set(request.restsOn.map((typed) => evidence.require(typed)))];
  const bases = grounds.filter(isClaim);
  for (const { id } of bases) await evidence.requireProof(id);
  const successes = grounds.filter((ground) => !isClaim(ground)).map(({ id }): Address => ({ run: id }));
  const citations = [];
  for (const address of [...request.addresses, ...successes]) {
    const run = resolveId(evidence.runs, address.run, { kind: "Finished run", listedBy: "runs" });
    const source = await sourceOf(address.path, run, evidence);
    citations.push(await cite(evidence, run, { ...address, ...source }, { isNew: true }));
  }
  const premises = request.premises.map((typed) => {
    const premise = resolveId(evidence.premises.values(), typed, { kind: "Premise", listedBy: "status" });
    if (premise.verdict !== "rejected") return premise.id;
    throw new CockpitError("refused", `${premise.id} was rejected: ${premise.text}`, "Do not lean on that premise");
  });
  return {
    text: request.text,
    evidence: citations,
    ...(bases.length > 0 && { rests_on: bases.map(({ id }) => id) }),
    ...(premises.length > 0 && { premises }),
    hypothesis: request.hypothesis,
    summary: request.summary,
  };
}

/** Refuses a text that its evidence does not support. Gives the citations, each with the numbers that it shows. */
async function checkText(evidence: Evidence, content: Content, earlier: Claim | undefined): Promise<Citation[]> {
  const check = await TextCheck.of(evidence, content);
  await check.requireSupported();
  const renewed = earlier && isRestated(earlier, content) ? earlier.evidence : [];
  for (const [index, old] of renewed.entries()) {
    // The author has just stated the text again, so what cannot be known of the old run does not count against it.
    await check.requireStillShown(old, content.evidence[index]!, { inDoubt: false });
  }
  return await Promise.all(content.evidence.map((citation) => check.withShown(citation)));
}

function store(
  evidence: Evidence,
  request: ClaimRequest,
  content: Content,
  id: string,
  transaction: Transaction,
): Stored {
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
  if (earlier && isRestated(earlier, content)) {
    const renewed = content.evidence.map((citation, index) => ({ ...citation, first: earlier.evidence[index]!.first }));
    transaction.record("claim.renewed", { id: earlier.id, evidence: renewed });
    return { id: earlier.id, renewed: true };
  }
  const alias = earlier ? earlier.alias : request.id;
  // The id is taken if someone replaced the claim that this one was to renew, before the lock was held.
  const record: ClaimRecord = {
    id: evidence.log.claims[id] ? newId("claim") : id,
    ...content,
    alias,
    replaces: earlier?.id,
  };
  transaction.record("claim.recorded", record);
  return { id: record.id, renewed: false };
}

/**
 * Passes a claim through the gate and records it. The evidence is read before the lock is taken, since that can be
 * slow; whatever changes in between makes the claim stale like any later change.
 */
export async function recordClaim(session: Session, request: ClaimRequest): Promise<Stored> {
  await session.admit();
  const evidence = openEvidence(session);
  const content = await checkRequest(evidence, request);
  const earlier = request.id === undefined ? undefined : latestVersion(evidence, request.id);
  content.evidence = await checkText(evidence, content, earlier);
  const id = earlier && isRestated(earlier, content) ? earlier.id : newId("claim");
  const comparisons = await comparisonsFor(evidence, { id, ...content });
  return await session.write((transaction) => {
    for (const comparison of comparisons) transaction.record(COMPARED, comparison);
    return store(openEvidence(session), request, content, id, transaction);
  });
}
