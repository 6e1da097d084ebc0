import { CockpitError } from "../../base/errors.ts";
import { DECIDE_WAIT_SECONDS, OPTIONS_MAX, STATEMENT_CHARS_MAX } from "../../base/limits.ts";
import { defineOperation } from "../../core/operation.ts";
import { sessionAt } from "../../core/replay.ts";
import type { Session } from "../../core/session.ts";
import { recheckSiblings } from "../../sharing/siblings.ts";
import { resolveTask } from "../resolve_task.ts";
import { sleepUntil } from "../sleep_until.ts";
import { surveyIfAble } from "../survey.ts";
import { askOnce, type Draft, recordAnswer } from "./ask.ts";
import { markDelivered } from "./awaited.ts";
import { blockingFirst, type Decision, listDecisions, requireDecision } from "./list.ts";
import { asShown, withGrounds } from "./shown.ts";
import { answerCommand, decisionText, outcomeLine, waitCall } from "./wording.ts";
import * as field from "../../core/fields.ts";

/** The decision once it is no longer open. The reply will tell the caller, so no notice needs to. */
export async function takeOutcome(session: Session, id: string): Promise<Decision | undefined> {
  const decision = await requireDecision(session, id);
  if (decision.status === "open") return undefined;
  if (!session.signal.aborted) markDelivered(session, decision);
  return decision;
}

type Offer = Pick<Draft, "options" | "recommendation" | "reason">;

/** Whoever offers options must also recommend one and say why. A question without options needs neither. */
function completeOffer({ options = [], recommendation = null, reason = "" }: Partial<Offer>): Offer {
  const hint = "Give two or more options, a recommendation and its reason; or ask with no options";
  if (options.length === 1) throw new CockpitError("usage", "options must have a length of at least 2", hint);
  if (options.length === 0 && recommendation !== null) {
    throw new CockpitError("usage", "There is a recommendation but no options", hint);
  }
  if (options.length > 0 && (recommendation === null || reason === "")) {
    throw new CockpitError("usage", `${recommendation === null ? "recommendation" : "reason"} is required`, hint);
  }
  return { options, recommendation, reason };
}

/** Where the client has forms, the person is asked there too. Whichever answer comes first counts. */
async function awaitAnswer(session: Session, id: string, seconds: number | undefined): Promise<Decision | undefined> {
  const probe = (): Promise<Decision | undefined> => takeOutcome(session, id);
  const usualSeconds = session.frontEnd.prefersWaiting ? DECIDE_WAIT_SECONDS : 0;
  if (!session.caller.askPerson || seconds === 0) return sleepUntil(session, seconds ?? usualSeconds, probe);
  const startMs = performance.now();
  await (await import("./form.ts")).askInForm(session, await requireDecision(session, id), seconds);
  // An unattended client dismisses the form at once, and someone may still answer on the web board.
  const elapsedSeconds = (performance.now() - startMs) / 1000;
  return sleepUntil(session, (seconds ?? usualSeconds) - elapsedSeconds, probe);
}

export const decide = defineOperation({
  name: "decide",
  summary: "Ask a person, with or without options",
  effect: "write",
  input: {
    question: field.line("What has to be decided", STATEMENT_CHARS_MAX),
    options: field.optional(
      field.list(field.line("One choice; give two or more, or none", STATEMENT_CHARS_MAX), OPTIONS_MAX),
    ),
    recommendation: field.optional(field.integer("An option, counted from 0")),
    reason: field.optional(field.text("Why you recommend that, or why you ask", STATEMENT_CHARS_MAX)),
    grounds: field.optional(field.list(field.id("A claim or run that bears on it"))),
    blocking: field.flag("Stops your runs, claims and completions"),
    task: field.optional(field.id("The task that it is about; only that one is blocked")),
    wait_seconds: field.optional(field.number("How long to wait for the answer")),
  },
  cli: {
    positional: ["question"],
    flags: { option: "options", recommend: "recommendation", ground: "grounds" },
    example:
      'cockpit decide "Drop the noisy split?" --option Drop --option Keep --recommend 0 --reason "9% mislabelled"',
  },
  mcp: { tool: "cockpit_decide", set: "evidence", explain: ["recommendation", "blocking"] },
  async run({ wait_seconds, blocking = false, task: typed, question, grounds, ...offered }, session) {
    const offer = completeOffer(offered);
    const task = await resolveTask(session, typed);
    const id = await askOnce(session, { question, ...offer, grounds, blocking, task });
    const ended = await awaitAnswer(session, id, wait_seconds);
    const { status = "open", answer = null } = ended ?? {};
    const { options } = offer;
    return { id, question, options, status, answer, blocking, task: task ?? null, wait: waitCall(session, id) };
  },
  render({ blocking, task, wait, ...decision }) {
    if (decision.answer) return outcomeLine({ ...decision, cleared: null });
    const until = task
      ? `${task} is blocked until then, and so are your runs and claims while you hold it and no other.`
      : "Until then your runs, claims and task completions are refused.";
    return [
      `Asked ${decision.id}. A person answers on the web board, or with \`${answerCommand(decision)}\`.`,
      ...blocking ? [until] : [],
      `The answer will come with a later reply. To sleep until it does: ${wait}`,
    ].join("\n");
  },
});

export const answer = defineOperation({
  name: "answer",
  summary: "Answer a decision (a person, at a terminal)",
  effect: "write",
  input: {
    id: field.id("The decision"),
    option: field.optional(field.integer("The option's number, counted from 0")),
    text: field.optional(field.text("Your own words, in place of an option", STATEMENT_CHARS_MAX)),
    comment: field.optional(field.anyText("For the asker", STATEMENT_CHARS_MAX)),
    seen: field.optional(field.id("Its `version` in `decisions --json`; refused if its grounds have changed since")),
  },
  cli: { positional: ["id", "option"], example: 'cockpit answer decision-7k2m 1 --comment "Keep it until the rerun"' },
  async run({ id, ...reply }, session) {
    const decision = await requireDecision(session, await recordAnswer(session, id, reply));
    return await asShown(session, decision);
  },
  render: outcomeLine,
});

export const decisions = defineOperation({
  name: "decisions",
  summary: "List the decisions that wait for a person",
  effect: "read",
  input: {
    all: field.flag("Past ones too, newest first"),
    at: field.optional(field.id("An event: list them as they were just after it")),
  },
  pages: ["decisions"],
  cli: { example: "cockpit decisions --all" },
  mcp: { tool: "cockpit_decisions", set: "all", omit: ["at"] },
  async run({ all, at }, present) {
    await recheckSiblings(present);
    const session = sessionAt(present, at);
    await surveyIfAble(session);
    const { open = [], past = [] } = Object.groupBy(
      await listDecisions(session),
      ({ status }) => status === "open" ? "open" : "past",
    );
    const listed = blockingFirst(open).concat(all ? past.reverse() : []);
    return { decisions: await withGrounds(session, listed) };
  },
  render: ({ decisions }) => decisions.map(decisionText).join("\n\n") || "No decision waits.",
});
