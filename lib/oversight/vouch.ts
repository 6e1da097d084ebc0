import { CockpitError } from "../base/errors.ts";
import { CLAIM_CHARS_MAX } from "../base/limits.ts";
import * as field from "../core/fields.ts";
import { defineOperation } from "../core/operation.ts";
import type { Session } from "../core/session.ts";
import { openEvidence } from "../evidence/evidence.ts";
import { showReasons, type Verdict } from "../evidence/verdicts/verdict.ts";
import type { Covered } from "../evidence/vouch/vouch.ts";
import { openDecisions } from "./decisions/list.ts";
import { requirePerson } from "./person.ts";
import { surveyIfAble } from "./survey.ts";

type Outcome = Verdict & Pick<Covered, "id"> & Partial<Covered> & {
  action: "previewed" | "vouched" | "undone";
  /** The questions about the break that are cleared by it. */
  settled?: string[];
};

/** A question about a break ends once its claims hold again. Gives the ids of those that ended. */
async function settleQuestions(session: Session): Promise<string[]> {
  const openIds = async (): Promise<string[]> => (await openDecisions(session)).map(({ id }) => id);
  const before = await openIds();
  await surveyIfAble(session);
  const after = await openIds();
  return before.filter((id) => !after.includes(id));
}

function howToAsk({ frontEnd }: Session, id: string): string {
  const question = `Do the present changes leave ${id} true? If so, run: cockpit vouch ${id} --reason TEXT`;
  const call = frontEnd.spelling === "mcp"
    ? `cockpit_decide ${JSON.stringify({ question, grounds: [id] })}`
    : `cockpit decide "${question}" --ground ${id}`;
  return `Rerun the claim, or ask a person: ${call}`;
}

function showOutcome({ action, id, diff, diffs = [], packages = [], settled = [], status, reasons }: Outcome): string {
  const verdict = `It is ${status}${reasons.length > 0 ? `: ${showReasons({ reasons })}` : ""}`;
  if (action === "undone") return `Took back the vouch for ${id}. ${verdict}`;
  const changes = [...diffs.map(({ path, diff }) => `--- ${path}\n${diff}\n`), ...packages];
  if (action === "previewed") {
    const next = `A person vouches for just this with: cockpit vouch ${id} --diff ${diff} --reason TEXT`;
    return [...changes, next].join("\n");
  }
  return [
    ...changes,
    `Vouched that this diff (${diff}) does not affect ${id}. ${verdict}`,
    ...settled.length > 0 ? [`That settles ${settled.join(", ")}.`] : [],
    `It goes stale at the next change. To take this back: cockpit vouch ${id} --undo`,
  ].join("\n");
}

export const vouch = defineOperation({
  name: "vouch",
  summary: "State, as a person, that the present changes do not affect a stale claim",
  effect: "write",
  input: {
    id: field.id("The claim"),
    reason: field.optional(field.line("Why they do not", CLAIM_CHARS_MAX)),
    preview: field.flag("Only show the changes; an agent may too"),
    diff: field.optional(field.id("Refuse unless the changes are those that the preview gave this name")),
    undo: field.flag("Take back the vouches for it"),
  },
  cli: { positional: ["id"], example: 'cockpit vouch claim-7k2m --reason "Only the logging changed"' },
  mcp: { tool: "cockpit_vouch", set: "all" },
  async run({ id: typed, reason, preview, diff, undo }, session): Promise<Outcome> {
    const { previewVouch, recordVouch, withdrawVouches } = await import("../evidence/vouch/vouch.ts");
    const { id } = openEvidence(session).requireClaim(typed);
    const verdict = (): Promise<Verdict> => openEvidence(session).verdict(id);
    if (preview) return { action: "previewed", ...await previewVouch(session, id), ...await verdict() };
    if (undo) return { action: "undone", id: await withdrawVouches(session, id), ...await verdict() };
    requirePerson(session, "vouch for a claim", howToAsk(session, id));
    if (!reason?.trim()) {
      throw new CockpitError(
        "usage",
        "A vouch needs a reason",
        "Say why the changes do not matter, with --reason TEXT",
      );
    }
    // A terminal prints the changes at once. A server cannot know that its reply is ever shown.
    if (diff === undefined && !session.frontEnd.ownProcess) {
      const hint = "Ask for the preview, read it, and give the name of its diff";
      throw new CockpitError("usage", "A vouch needs the name of the diff that was read", hint);
    }
    const covered = await recordVouch(session, id, reason, diff);
    return { action: "vouched", ...covered, settled: await settleQuestions(session), ...await verdict() };
  },
  render: showOutcome,
});
