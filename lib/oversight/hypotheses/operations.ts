import { CockpitError } from "../../base/errors.ts";
import { matchId, newId } from "../../base/ids.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import { namesHypothesis } from "../../evidence/claims/known_hypotheses.ts";
import { type Evidence, type JudgedClaim, openEvidence } from "../../evidence/evidence.ts";
import { levelField, toLevel } from "../level.ts";
import { requireOwnName } from "../own_name.ts";
import { hypothesisLog, SIDES, type Status, STATUSES, type StoredHypothesis } from "./hypothesis_log.ts";
import { type Hypothesis, hypothesisLine, listHypotheses } from "./list.ts";

/** The claims that settle a hypothesis: those given, or else the valid ones that name it. */
async function groundsFor(
  evidence: Evidence,
  id: string,
  status: Status,
  given: string[],
  stored: StoredHypothesis | undefined,
): Promise<string[]> {
  function refusal(why: string): CockpitError {
    const hint = `Run the experiment, claim its result with hypothesis ${id}, then set the status`;
    return new CockpitError("refused", `${id} cannot be ${status}: ${why}`, hint);
  }

  function whyUnusable(claim: JudgedClaim): string | undefined {
    if (claim.status !== "valid") return `${claim.id} is ${claim.status}`;
    const earlierSide = stored?.sides[claim.id];
    if (earlierSide && earlierSide !== SIDES[status]) return `${claim.id} showed the opposite`;
  }

  const candidates = given.length > 0
    ? given.map((typed) => evidence.requireClaim(typed))
    : evidence.claims.filter(({ hypothesis }) => namesHypothesis(hypothesis, id));
  if (candidates.length === 0) throw refusal("no claim names it");
  const claims = await evidence.judgeClaims(candidates);
  const usable = claims.filter((claim) => !whyUnusable(claim));
  // Every claim that was given must be usable. Of those that only name the hypothesis, one is enough.
  const needed = Math.max(given.length, 1);
  if (usable.length < needed) throw refusal(claims.map(whyUnusable).filter(Boolean).slice(-3).join("; "));
  return usable.map((claim) => claim.id);
}

/** A name of the user's own must match in full, in any case. Only an id that cockpit made may be abbreviated. */
function findHypothesis(session: Session, typed: string): StoredHypothesis | undefined {
  const all = session.fold(hypothesisLog);
  const exact = all.find(({ id }) => id.toLowerCase() === typed.toLowerCase());
  if (exact || !typed.startsWith("hyp-")) return exact;
  return matchId(all.filter(({ id }) => id.startsWith("hyp-")), typed);
}

function renderList({ hypotheses }: { hypotheses: Hypothesis[] }): string {
  return hypotheses.map(hypothesisLine).join("\n") || "No hypotheses.";
}

export const hypothesis = defineOperation({
  name: "hypothesis",
  summary: "State or update a hypothesis; only a valid claim verifies or refutes it",
  effect: "write",
  input: {
    id: field.optional(field.id("A name of your choosing, such as H1")),
    label: field.optional(field.line("What it asserts")),
    status: field.optional(field.choice("Its status", STATUSES)),
    claims: field.optional(field.list(field.id("A claim that settles it; by default, the valid ones that name it"))),
    group: field.optional(field.id("A name for related hypotheses")),
    value: field.optional(levelField("Its worth")),
    one: field.optional(field.line("Its gist, in one line")),
  },
  cli: {
    positional: ["id", "label"],
    flags: { claim: "claims", label: "label" },
    example: 'cockpit hypothesis H1 "Keyboard distance beats edit distance"',
  },
  mcp: {
    tool: "cockpit_hypothesis",
    set: "evidence",
    description: "A verdict needs a valid claim naming it",
    explain: [],
  },
  async run({ id: typed, claims = [], value, ...rest }, session) {
    if (!typed && !rest.label && !rest.status) return { id: null, hypotheses: await listHypotheses(session) };
    const id = await session.write(async (transaction) => {
      const stored = typed ? findHypothesis(session, typed) : undefined;
      const id = stored?.id ?? (typed ? requireOwnName(session, typed, "hypothesis") : newId("hyp"));
      if (!stored && !rest.label) {
        throw new CockpitError("usage", `"${id}" is a new hypothesis, so it needs a label`, "Say what it asserts");
      }
      const { status } = rest;
      if (claims.length > 0 && !(status && SIDES[status])) {
        throw new CockpitError("usage", "Claims go with a verdict", "Give the status verified or refuted too");
      }
      let rests_on: string[] | undefined;
      if (status) rests_on = SIDES[status] ? await groundsFor(openEvidence(session), id, status, claims, stored) : [];
      const change = { ...rest, value: value ? toLevel(value) : undefined, rests_on };
      const isChange = Object.values(change).some((given) => given !== undefined);
      if (isChange) transaction.record("hypothesis.set", { id, ...change });
      return id;
    });
    return { id, hypotheses: (await listHypotheses(session)).filter((listed) => listed.id === id) };
  },
  render: renderList,
});

export const hypothesisList = defineOperation({
  name: "hypothesis list",
  summary: "List the hypotheses, with the claims that bear on them",
  effect: "read",
  input: {},
  pages: ["hypotheses"],
  cli: { example: "cockpit hypothesis list" },
  run: async (_, session) => ({ hypotheses: await listHypotheses(session) }),
  render: renderList,
});
