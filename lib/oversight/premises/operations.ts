import { CockpitError } from "../../base/errors.ts";
import { newId, resolveId } from "../../base/ids.ts";
import { STATEMENT_CHARS_MAX } from "../../base/limits.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import { typedPath } from "../../core/typed_path.ts";
import { premiseLog, type PremiseRecord, type PremiseVerdict } from "../../evidence/claims/premise_log.ts";
import { openEvidence } from "../../evidence/evidence.ts";
import { publishableHashes } from "../../evidence/inputs/guessable.ts";
import { confined } from "../../store/files.ts";
import { hashesOnDisk } from "../changes/versions.ts";
import { levelField, toLevel } from "../level.ts";
import { requirePerson } from "../person.ts";
import { listPremises, type Premise, premiseLine } from "./list.ts";

async function recordPremise(
  session: Session,
  premise: Omit<PremiseRecord, "id" | "grounds">,
  typed: string[],
): Promise<string> {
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
function recordVerdict(
  session: Session,
  typed: string,
  verdict: PremiseVerdict["verdict"],
  proof: string | undefined,
): Promise<string> {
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

function renderList({ premises }: { premises: Premise[] }): string {
  return premises.map(premiseLine).join("\n") || "No premises.";
}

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
  async run(input, session) {
    const { text, used_by, risk = "medium", grounds = [], id: typed, verdict, claim } = input;
    const describesPremise = used_by || input.risk || grounds.length > 0;
    if (describesPremise && (verdict || !(text || typed))) {
      const hint = "Give them with the text of a new premise, or leave them out";
      throw new CockpitError("usage", "A risk, grounds and what leans on it go only with a new premise", hint);
    }
    if (claim && !verdict) {
      const hint = "Add the premise's id and a verdict. A claim names the premises that it leans on when it is made";
      throw new CockpitError("usage", "A claim goes only with a verdict", hint);
    }
    if (!text && !typed && !verdict) return { id: null, premises: await listPremises(session) };
    // On the command line, the id may be given in the place of a new premise's text.
    const target = typed ?? text;
    const isWellFormed = verdict ? target && !(typed && text) : !typed;
    if (!isWellFormed) {
      const hint = "Give a text to record a premise, or an id and a verdict to resolve one";
      throw new CockpitError("usage", "An id and a verdict go together, without a text", hint);
    }
    const id = verdict
      ? await recordVerdict(session, target!, verdict, claim)
      : await recordPremise(session, { text: text!, risk: toLevel(risk), used_by }, grounds);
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
