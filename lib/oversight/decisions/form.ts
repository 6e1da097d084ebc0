// Puts a question to the person in a form of the agent's own client. The client shows it to them, never to the model.

import { CockpitError } from "../../base/errors.ts";
import { DECIDE_BLOCKING_FORM_SECONDS, DECIDE_FORM_SECONDS, STATEMENT_CHARS_MAX } from "../../base/limits.ts";
import { oneLine } from "../../base/text.ts";
import { type Form, Session } from "../../core/session.ts";
import { loginName } from "../../platform/user.ts";
import { sleepUntil } from "../sleep_until.ts";
import { type Reply, writeAnswer } from "./ask.ts";
import { type Decision, requireDecision } from "./list.ts";
import { asShown, type ShownDecision } from "./shown.ts";

/** Returns once the person has answered, here or elsewhere, or has dismissed the form, or the time is up. */
export async function askInForm(session: Session, decision: Decision, seconds: number | undefined): Promise<void> {
  const form = formOf(await asShown(session, decision));
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, session.signal]);
  if (signal.aborted) return;
  const watcher = new Session({ ...session.caller, signal }, session.call);
  const hasEnded = async (): Promise<true | undefined> =>
    (await requireDecision(watcher, decision.id)).status !== "open" || undefined;
  seconds ??= decision.blocking ? DECIDE_BLOCKING_FORM_SECONDS : DECIDE_FORM_SECONDS;
  const [entered] = await Promise.all([
    session.caller.askPerson!(form, signal).finally(() => over.abort()),
    sleepUntil(watcher, seconds, hasEnded).finally(() => over.abort()),
  ]);
  const reply = entered && replyOf(decision, entered);
  if (reply) await recordAsPerson(session, decision.id, reply);
  session.refresh();
}

function choicesOf({ options, recommendation }: Pick<Decision, "options" | "recommendation">): string[] {
  return options.map((option, index) => `[${index}] ${option}${index === recommendation ? " (recommended)" : ""}`);
}

function formOf(decision: ShownDecision): Form {
  const { question, reason, grounds, options } = decision;
  const message = [
    question,
    ...reason ? [`Reason: ${oneLine(reason)}`] : [],
    ...grounds.map(({ id, status, text }) => `Ground: ${id} ${status}: ${oneLine(text)}`),
  ].join("\n");
  if (options.length === 0) return { message, fields: { text: { title: "Your answer", required: true } } };
  const fields = {
    option: { title: "Your choice", choices: choicesOf(decision) },
    text: { title: "A comment on it, or an answer of your own" },
  };
  return { message, fields };
}

/** Undefined for a form that was sent back empty. */
function replyOf(decision: Decision, entered: Record<string, unknown>): Reply | undefined {
  const option = choicesOf(decision).indexOf(String(entered.option));
  const text = typeof entered.text === "string" ? entered.text.trim().slice(0, STATEMENT_CHARS_MAX) : "";
  if (option >= 0) return { option, comment: text };
  return text ? { text } : undefined;
}

async function recordAsPerson({ caller, actor }: Session, id: string, reply: Reply): Promise<void> {
  const person = { name: loginName(), source: "login", via: actor.via } as const;
  try {
    await writeAnswer(new Session({ ...caller, actor: person }, { operation: "answer", input: { id } }), id, reply);
  } catch (error) {
    // An answer on the web board came a moment earlier, and an answer is final.
    if (!(error instanceof CockpitError && error.code === "conflict")) throw error;
  }
}
