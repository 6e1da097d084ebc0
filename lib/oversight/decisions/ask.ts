import { CockpitError } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import { clip } from "../../base/text.ts";
import { AUTOMATIC_ACTOR } from "../../core/record_kind.ts";
import type { Session } from "../../core/session.ts";
import type { Transaction } from "../../core/transaction.ts";
import { isClaim, openEvidence } from "../../evidence/evidence.ts";
import { commandLine } from "../../evidence/runs/run_record.ts";
import { requirePerson } from "../person.ts";
import { isAsker, markAwaited } from "./awaited.ts";
import type { Answer, Question } from "./decision_log.ts";
import { type Decision, openDecisions, requireDecision } from "./list.ts";
import { asShown } from "./shown.ts";
import { answerCommand, outcomeLine } from "./wording.ts";

/** `grounds` are claims or runs, as typed. */
export type Draft = Omit<Question, "id" | "rests_on" | "ground_texts" | "instance"> & { grounds?: string[] };

function requireOption(options: readonly string[], index: number, noun: string): string {
  const option = options[index];
  if (option !== undefined) return option;
  const hint = `Options are counted from 0: ${options.map((text, at) => `[${at}] ${clip(text, 80)}`).join(" ")}`;
  throw new CockpitError("refused", `The ${noun} ${index} is not one of the ${options.length} options`, hint);
}

/** Records a question and gives its id. A stale ground is allowed, since it may be the very reason for asking. */
export function recordQuestion(session: Session, transaction: Transaction, { grounds = [], ...draft }: Draft): string {
  if (draft.recommendation !== null) requireOption(draft.options, draft.recommendation, "recommendation");
  const records = [...new Set(grounds.map((typed) => openEvidence(session).require(typed)))];
  const isAutomatic = draft.cause && draft.cause.kind !== "stage";
  const question: Question = {
    id: newId("decision"),
    ...draft,
    rests_on: records.map(({ id }) => id),
    ground_texts: records.map((record) => clip(isClaim(record) ? record.text : commandLine(record.command), 300)),
    instance: isAutomatic ? undefined : session.actor.instance,
  };
  transaction.record("decision.asked", question, isAutomatic ? { actor: AUTOMATIC_ACTOR } : {});
  transaction.afterCommit(() => markAwaited(session, question.id, question.instance));
  return question.id;
}

/** Equal for two questions that ask the same. */
function identityOf({ question, options, blocking, task }: Draft | Decision): string {
  return JSON.stringify([question, options, blocking, task ?? null]);
}

/** Asking the same again, as a client does after its own time-out, gives the decision that is already open. */
export function askOnce(session: Session, draft: Draft): Promise<string> {
  return session.write(async (transaction) => {
    const open = await openDecisions(session);
    const same = open.find((decision) => identityOf(decision) === identityOf(draft) && isAsker(session, decision));
    return same?.id ?? recordQuestion(session, transaction, draft);
  });
}

/** What a person gives: the number of an option, or words of their own. */
export interface Reply {
  option?: number;
  text?: string;
  comment?: string;
  /** The decision's `version` as they were shown it. */
  seen?: string;
}

function choiceOf(decision: Decision, { option, text }: Reply): Pick<Answer, "option" | "choice"> {
  if (option !== undefined && text !== undefined) {
    const hint = "To add words to an option, give them as its comment";
    throw new CockpitError("usage", "An answer is an option or a text, not both", hint);
  }
  if (text !== undefined) return { option: null, choice: text.trim() };
  const hint = `Answer with ${answerCommand(decision)}`;
  if (decision.options.length === 0) throw new CockpitError("usage", `${decision.id} has no options`, hint);
  if (option === undefined) throw new CockpitError("usage", "An answer needs an option's number or a text", hint);
  return { option, choice: requireOption(decision.options, option, "answer") };
}

/** Records a person's answer, which is final, and gives the decision's full id. */
export function recordAnswer(session: Session, typed: string, reply: Reply): Promise<string> {
  requirePerson(session, "answer a decision", "Leave it to them, and sleep until they do with `cockpit wait`");
  return writeAnswer(session, typed, reply);
}

/** For a caller that knows the reply to be a person's. */
export function writeAnswer(session: Session, typed: string, reply: Reply): Promise<string> {
  return session.write(async (transaction) => {
    const decision = await requireDecision(session, typed);
    const { id, question, status } = decision;
    if (status !== "open") throw new CockpitError("conflict", `${id} is already ${status}`, outcomeLine(decision));
    if (reply.seen !== undefined && reply.seen !== (await asShown(session, decision)).version) {
      const message = `What ${id} rests on has changed since it was shown`;
      throw new CockpitError("conflict", message, "Look at it again, then answer");
    }
    const comment = reply.comment?.trim() || undefined;
    transaction.record("decision.answered", { id, question, ...choiceOf(decision, reply), comment });
    return id;
  });
}
