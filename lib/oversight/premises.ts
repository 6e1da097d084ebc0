import { CockpitError } from "../base/errors.ts";
import { shortList } from "../base/fit.ts";
import { newId, resolveId } from "../base/ids.ts";
import { STATEMENT_CHARS_MAX } from "../base/limits.ts";
import { plural } from "../base/text.ts";
import * as field from "../core/fields.ts";
import { defineOperation } from "../core/operation.ts";
import type { Session } from "../core/session.ts";
import { typedPath } from "../core/typed_path.ts";
import {
  premiseLog,
  type PremiseRecord,
  type PremiseVerdict,
  type StoredPremise,
} from "../evidence/claims/premise_log.ts";
import { openEvidence } from "../evidence/evidence.ts";
import { CloneKeys } from "../evidence/inputs/clone_key.ts";
import { publishableHashes } from "../evidence/inputs/guessable.ts";
import { staysInside } from "../platform/paths.ts";
import { confined } from "../store/files.ts";
import { hashesOnDisk } from "./changes/versions.ts";
import { levelField, toLevel } from "./level.ts";
import { requirePerson } from "./person.ts";

/** The files among a premise's grounds that are no longer as they were. */
async function changedGrounds(session: Session, premises: readonly StoredPremise[]): Promise<Set<object>> {
  // A sibling's premise speaks of the files in that worktree.
  const grounds = premises.flatMap(({ grounds, branch }) => branch === undefined ? grounds : []);
  const paths = grounds.map(({ path }) => path).filter(staysInside);
  const hashes = await hashesOnDisk(session, paths);
  const keys = new CloneKeys(session.workspace);
  return new Set(grounds.filter(({ path, hash }) => !keys.isForeign(hash) && !keys.matches(hash, hashes.get(path))));
}

/** Each premise as it stands now. Its risk is high while a ground has changed, and it reopens if its claim goes stale. */
export async function listPremises(session: Session) {
  const stored = [...session.fold(premiseLog).values()];
  if (stored.length === 0) return [];
  const evidence = openEvidence(session);
  const outdated = await session.fact({
    look: () => changedGrounds(session, stored),
    recall: () => Promise.resolve(new Set<object>()),
  });
  const premises = [];
  for (const { verdict, rests_on = [], grounds, branch, ...premise } of stored) {
    const changed = grounds.filter((ground) => outdated.has(ground));
    const holds = verdict !== "verified" || (await evidence.proof(rests_on)).status === "valid";
    const status = verdict && holds ? verdict : "open" as const;
    premises.push({
      ...premise,
      status,
      unmerged: branch ?? null,
      risk: status === "open" && changed.length > 0 ? "high" as const : premise.risk,
      rests_on,
      grounds: grounds.map(({ path }) => path),
      changed_grounds: changed.map(({ path }) => path),
      claims: evidence.claims.filter((claim) => !claim.retracted && claim.premises.includes(premise.id)).map(({ id }) =>
        id
      ),
    });
  }
  return premises;
}

export type Premise = Awaited<ReturnType<typeof listPremises>>[number];

export function premiseLine({ id, status, risk, text, changed_grounds, claims, unmerged }: Premise): string {
  const notes = [
    unmerged && `unmerged, from ${unmerged}`,
    changed_grounds.length > 0 && `${shortList(changed_grounds, 3)} changed since`,
    claims.length > 0 && `${plural(claims.length, "claim")} on it${status === "rejected" ? " went stale" : ""}`,
  ].filter(Boolean).join("; ");
  return `${id} ${status === "open" ? `open, ${risk} risk` : status}: ${text}${notes && ` (${notes})`}`;
}

async function record(session: Session, premise: Omit<PremiseRecord, "id" | "grounds">, typed: string[]) {
  const paths = [...new Set(typed.map((path) => typedPath(session, path)))];
  for (const path of paths) confined(`${session.workspace.root}/${path}`, "read");
  const hashes = await publishableHashes(session.workspace, await hashesOnDisk(session, paths));
  const grounds = paths.map((path) => {
    const hash = hashes.get(path);
    if (hash) return { path, hash };
    throw new CockpitError(
      "not_found",
      `The ground "${path}" is not a file`,
      "Name the files that support the premise",
    );
  });
  const id = newId("premise");
  await session.write((transaction) => transaction.record("premise.recorded", { id, ...premise, grounds }));
  return id;
}

/** Anyone may reject a premise. An agent cannot simply declare its own assumption true, or no longer false. */
function resolve(session: Session, typed: string, verdict: PremiseVerdict["verdict"], proof: string | undefined) {
  if (verdict === "verified" && !proof) {
    requirePerson(session, "verify a premise without evidence", "Test it, and give the claim that shows it");
  }
  if (verdict === "open" && proof) {
    throw new CockpitError(
      "usage",
      "An open premise rests on no claim",
      "Leave the claim out, or give another verdict",
    );
  }
  return session.write(async (transaction) => {
    const premises = session.fold(premiseLog).values();
    const { id, verdict: before = "open" } = resolveId(premises, typed, { kind: "Premise", listedBy: "premise list" });
    if (verdict === "open" && before === "open") return id;
    if (verdict === "open" && before === "rejected") {
      requirePerson(session, "reopen a rejected premise", "Test it, and verify it with the claim that shows it");
    }
    const evidence = openEvidence(session);
    const rests_on = proof ? [await evidence.requireProof(evidence.requireClaim(proof).id)] : undefined;
    if (verdict === "verified" && proof && evidence.requireClaim(proof).premises.includes(id)) {
      throw new CockpitError("refused", `That claim leans on ${id}, so it cannot verify it`, "Give another claim");
    }
    transaction.record("premise.resolved", { id, verdict, rests_on });
    return id;
  });
}

const renderList = ({ premises }: { premises: Premise[] }) => premises.map(premiseLine).join("\n") || "No premises.";

export const premise = defineOperation({
  name: "premise",
  summary: "Record an untested assumption, or verify, reject or reopen one",
  effect: "write",
  input: {
    text: field.optional(field.line("The assumption; or, with a verdict, its id", STATEMENT_CHARS_MAX)),
    used_by: field.optional(field.line("What leans on it")),
    risk: field.optional(levelField("Risk")),
    grounds: field.optional(field.list(field.line("A file that supports it"))),
    id: field.optional(field.id("The premise to verify, reject or reopen")),
    verdict: field.optional(field.choice("How it turned out", ["verified", "rejected", "open"])),
    claim: field.optional(field.id("The claim that shows the verdict")),
  },
  cli: {
    positional: ["text"],
    flags: { ground: "grounds" },
    example: 'cockpit premise "The test set has no duplicates" --risk high --ground data/test.csv',
  },
  mcp: {
    tool: "cockpit_premise",
    set: "evidence",
    description: "Record an assumption (grounds: files), or resolve one",
    explain: ["risk"],
  },
  async run({ text, used_by, risk = "medium", grounds = [], id: typed, verdict, claim }, session) {
    if (!text && !typed && !verdict) return { id: null, premises: await listPremises(session) };
    // On the command line, the id may stand where a new premise's text would.
    const target = typed ?? text;
    if (verdict ? !target || (typed && text) : typed) {
      const hint = "Give a text to record a premise, or an id and a verdict to resolve one";
      throw new CockpitError("usage", "An id and a verdict go together, without a text", hint);
    }
    const id = verdict
      ? await resolve(session, target!, verdict, claim)
      : await record(session, { text: text!, risk: toLevel(risk), used_by }, grounds);
    return { id, premises: (await listPremises(session)).filter((listed) => listed.id === id) };
  },
  render: renderList,
});

export const premiseList = defineOperation({
  name: "premise list",
  summary: "List the premises, with the claims that lean on them",
  effect: "read",
  input: {},
  pages: ["premises"],
  cli: { example: "cockpit premise list" },
  run: async (_, session) => ({ premises: await listPremises(session) }),
  render: renderList,
});
