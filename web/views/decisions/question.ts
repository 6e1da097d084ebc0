import { attempt } from "../../data/change.ts";
import { useDraft } from "../../data/drafts.ts";
import { recordHref } from "../../shell/records.ts";
import { Button, useOnce } from "../../ui/buttons.ts";
import { Control } from "../../ui/control.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { MOD, onKeys } from "../../ui/keys.ts";
import { Markdown } from "../../ui/markdown.ts";
import { Age, Badge, Branch, Person, Status } from "../../ui/marks.ts";
import { changedNotice } from "../../ui/notice.ts";
import { withoutMarks } from "../../ui/plain_text.ts";
import { useSeen } from "../../ui/seen.ts";
import { showToast } from "../../ui/toasts.ts";
import { type Decision, Subject } from "./subject.ts";
import { decisionWords } from "./words.ts";

export type { Decision };

/** What was asked, by whom and on what grounds; then the options, or the answer. */
export function Question({ decision }: { decision: Decision }): View {
  const { id, question, reason, asker, time, branch, blocking, task, status, cause } = decision;
  const open = status === "open";
  const urgency = htm`<${Badge} tone="warn" icon="blocked" text=${blocking && decisionWords.blocking} />`;
  // The reasons that cockpit words itself are no Markdown, and would lose the underscores of `__init__.py`.
  const reasonText = cause ? reason : htm`<${Markdown} text=${reason} />`;
  return htm`
    <header class="cluster soft small">
      <${Person} name=${asker} /><${Age} time=${time} /><${Branch} name=${branch} />
      <span class="grow" />
      ${task && htm`<a class="badge" href=${recordHref("task", task)}>${task}</a>`}
      ${open ? urgency : htm`<${Status} status=${status} />`}
    </header>
    <h3 class="question"><a href=${recordHref("decision", id)}>${question}</a></h3>
    ${reason && htm`<div class="soft">${reasonText}</div>`}
    <${Subject} decision=${decision} />
    <${open ? Options : Outcome} key=${id} decision=${decision} />
  `;
}

function Options({ decision: { id, options, recommendation, version } }: { decision: Decision }): View {
  const draft = useDraft(id, { comment: "" });
  const seen = useSeen(version);
  const typed = draft.values.comment.trim();
  // What is typed goes with the option that is clicked. With no option, it is the answer.
  const [choose, busy] = useOnce(async (option?: number) => {
    const reply = option === undefined ? { text: typed } : { option, comment: typed || undefined };
    if (!await attempt("answer", { id, ...reply, seen: seen.version })) return;
    await draft.sent();
    showToast({ text: decisionWords.answered(option === undefined ? withoutMarks(typed) : options[option]!) });
  });
  const buttons = options.map((text, option) => {
    const mark = option === recommendation && "recommended";
    const onClick = () => choose(option);
    return htm`
      <button class=${classes("option", mark)} disabled=${seen.isBehind} aria-busy=${busy} onClick=${onClick}>
        <span class="grow">${text}</span>${mark && htm`<span class="small">${decisionWords[mark]}</span>`}
      </button>
    `;
  });
  const hasOptions = options.length > 0;
  const label = hasOptions ? decisionWords.comment : decisionWords.options;
  const field = { label, placeholder: label, unlabelled: true, rows: hasOptions ? 1 : 3 };
  const setComment = (comment: string) => draft.set({ comment });
  const canSend = typed !== "" && !seen.isBehind;
  const sendWords = () => canSend && choose();
  const send = htm`
    <${Button}
      primary=${!hasOptions}
      label=${hasOptions ? decisionWords.noneOfThese : decisionWords.send}
      shortcut="${MOD} Enter"
      disabled=${!canSend}
      onClick=${sendWords}
    />
  `;
  return htm`
    ${seen.isBehind && changedNotice(decisionWords.groundsChanged, decisionWords.answerAsItIs, seen.catchUp)}
    ${hasOptions && htm`<div class="options" role="group" aria-label=${decisionWords.options}>${buttons}</div>`}
    <div class=${classes(hasOptions && "quiet")} onKeyDown=${onKeys({ "mod+enter": sendWords })}>
      <${Control} field=${field} value=${draft.values.comment} onInput=${setComment} />
    </div>
    ${(typed || !hasOptions) && htm`<div>${send}</div>`}
  `;
}

function Outcome({ decision: { options, recommendation, answer, cleared } }: { decision: Decision }): View {
  const items = options.map((text, option) => {
    const chosen = option === answer?.option;
    const note = chosen ? decisionWords.chosen : option === recommendation && decisionWords.recommended;
    return htm`
      <li class=${classes("option", chosen ? "chosen" : "muted")}>
        <span class="grow">${text}</span><span class="small">${note}</span>
      </li>
    `;
  });
  return htm`
    ${items.length > 0 && htm`<ul class="options">${items}</ul>`}
    ${answer?.option === null && htm`<div class="option chosen"><${Markdown} text=${answer.choice} /></div>`}
    <p class="cluster soft small">
      ${answer ? htm`<${Person} name=${answer.by} /><${Age} time=${answer.time} />` : cleared}
    </p>
    ${answer?.comment && htm`<${Markdown} text=${answer.comment} />`}
  `;
}
