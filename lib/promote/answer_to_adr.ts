import { CockpitError } from "../base/errors.ts";
import { TITLE_CHARS_MAX } from "../base/limits.ts";
import { clip, oneLine } from "../base/text.ts";
import { addAdr } from "../board/operations/adrs.ts";
import { defineOperation } from "../core/operation.ts";
import { requireDecision } from "../oversight/decisions/list.ts";
import { withGrounds } from "../oversight/decisions/shown.ts";
import { withPromoteLock } from "./lock.ts";
import * as field from "../core/fields.ts";

export const answerToAdr = defineOperation({
  name: "answer adr",
  summary: "Record an answered decision as an ADR",
  effect: "write",
  input: {
    id: field.id("The decision"),
    title: field.optional(field.line("By default, the question and its answer", TITLE_CHARS_MAX)),
    consequence: field.optional(field.anyText("What follows from it")),
  },
  cli: { positional: ["id"], example: 'cockpit answer adr decision-7k2m --title "Keep the noisy split"' },
  mcp: { tool: "cockpit_answer_to_adr", set: "all" },
  async run({ id: typed, title, consequence }, session) {
    const { id } = await requireDecision(session, typed);
    return withPromoteLock(session, async () => {
      const [decision] = await withGrounds(session, [await requireDecision(session, id)]);
      const { question, options, reason, asker, grounds, answer, adr } = decision!;
      if (!answer) throw new CockpitError("refused", `${id} has no answer`, "Only a person's answer can become an ADR");
      if (adr) throw new CockpitError("conflict", `${id} is already recorded as ${adr}`, `See \`cockpit show ${adr}\``);
      const notChosen = options.filter((_, index) => index !== answer.option).join("; ");
      // The question gets at most half of the title, so that the answer always shows.
      const questionAndAnswer = `${clip(question, TITLE_CHARS_MAX / 2)} ${oneLine(answer.choice)}`;
      const recorded = await addAdr.run({
        title: title ?? clip(questionAndAnswer, TITLE_CHARS_MAX),
        context: `${asker} asked in ${id}: ${question} ${reason}`.trimEnd(),
        decision: [answer.choice, answer.comment].filter(Boolean).join(". "),
        consequence: consequence ?? (notChosen && `Not chosen: ${notChosen}`),
        proposer: answer.by,
        evidence: grounds.filter(({ status }) => status === "valid").map((ground) => ground.id),
      }, session);
      await session.write((transaction) => transaction.record("decision.promoted", { id, adr: recorded.id }));
      return recorded;
    });
  },
  render: addAdr.render,
});
