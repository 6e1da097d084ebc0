import { attempt, change } from "../../data/change.ts";
import type { Draft } from "../../data/drafts.ts";
import { recordHref } from "../../shell/records.ts";
import { go } from "../../shell/router.ts";
import { Button } from "../../ui/buttons.ts";
import { Form, formDialog, type FormSpec } from "../../ui/form.ts";
import { htm, type View } from "../../ui/html.ts";
import { words } from "../../words/common.ts";
import { NextTurn, NO_RECIPIENT, recipientInput, useParticipants } from "./next_turn.ts";
import { threadWords } from "./words.ts";

const ENTRY_TYPES = ["Note", "Plan", "Decision", "PR", "Closure"].map((value) => ({ value, label: value }));
const BLANK_REPLY = { body: "", title: "", type: "Note", ...NO_RECIPIENT };

/** Without a title, the server takes the first line of the body. */
function typedTitle({ title }: { title: string }): string | undefined {
  return title.trim() || undefined;
}

export function NewThreadDialog(): View {
  const suggestions = useParticipants(undefined);
  return formDialog(threadWords.start, {
    name: "new thread",
    fields: {
      topic: { label: threadWords.topic, placeholder: "feature-login", required: true, half: true },
      to: { label: threadWords.to, placeholder: threadWords.optional, suggestions, half: true },
      title: { label: words.title, placeholder: threadWords.titleHint },
      body: { label: threadWords.message, placeholder: words.markdown, required: true, rows: 6 },
    },
    saved: { topic: "", title: "", body: "", ...NO_RECIPIENT },
    action: threadWords.say,
    async submit(values) {
      const { topic, body } = values;
      const posted = await change("say", { topic, title: typedTitle(values), body, ...recipientInput(values) });
      go(recordHref("thread", posted.topic));
    },
    extras: ({ values, set }) =>
      htm`<${NextTurn} topic=${values.topic.trim() || undefined} values=${values} set=${set} />`,
  });
}

export function HandOffDialog({ topic }: { topic: string }): View {
  const suggestions = useParticipants(topic);
  return formDialog(threadWords.handOff, {
    name: `handoff ${topic}`,
    fields: {
      to: { label: threadWords.to, placeholder: threadWords.optional, suggestions },
      note: { label: threadWords.note, placeholder: words.markdown, rows: 3 },
    },
    saved: { note: "", ...NO_RECIPIENT },
    action: threadWords.handOff,
    submit: (values) => change("handoff", { topic, note: values.note, ...recipientInput(values) }),
    extras: ({ values, set }) => htm`<${NextTurn} topic=${topic} values=${values} set=${set} />`,
  });
}

export function Composer({ topic }: { topic: string }): View {
  const suggestions = useParticipants(topic);
  const entryOf = (values: typeof BLANK_REPLY) => ({
    topic,
    title: typedTitle(values),
    body: values.body,
    entry_type: values.type,
  });
  async function acknowledge({ values, send, sent }: Draft<typeof BLANK_REPLY>): Promise<void> {
    const posted = await send(() => attempt("ack", { ...entryOf(values), title_from_body: true }));
    if (posted) await sent();
  }
  const spec: FormSpec<typeof BLANK_REPLY> = {
    name: `reply ${topic}`,
    fields: {
      body: {
        label: threadWords.message,
        placeholder: threadWords.replyHint,
        required: true,
        rows: 2,
        unlabelled: true,
      },
      title: { label: words.title, placeholder: threadWords.titleHint, unlabelled: true },
      type: { label: threadWords.type, options: ENTRY_TYPES, unlabelled: true },
      to: { label: threadWords.passTo, placeholder: threadWords.passTo, suggestions, unlabelled: true },
    },
    saved: BLANK_REPLY,
    action: threadWords.say,
    submit: (values) => change("say", { ...entryOf(values), ...recipientInput(values) }),
    extras(draft) {
      // An acknowledgement passes no turn, and would drop the name unsaid.
      const namesRecipient = draft.values.to.trim() !== "";
      return htm`
        <${NextTurn} topic=${topic} values=${draft.values} set=${draft.set} />
        <${Button} label=${threadWords.ack} disabled=${namesRecipient} onClick=${() => acknowledge(draft)} />
      `;
    },
  };
  return htm`<div class="composer"><${Form} ...${spec} /></div>`;
}
