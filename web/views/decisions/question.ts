import type { Result } from "../../data/api.ts";
import { attempt } from "../../data/change.ts";
import { useDraft } from "../../data/drafts.ts";
import { recordHref } from "../../shell/records.ts";
import { useOnce } from "../../ui/buttons.ts";
import { Control } from "../../ui/form.ts";
import { classes, htm, type View } from "../../ui/html.ts";

import { Markdown } from "../../ui/markdown.ts";
import { Age, Badge, Branch, Person, Status } from "../../ui/marks.ts";

import { showToast } from "../../ui/toasts.ts";
import { groundRows } from "../evidence/grounds.ts";
import { UnreportedDiff } from "../now/changes.ts";
import { decisionWords } from "./words.ts";

export type Decision = Result<"decisions">["decisions"][number];

/** What was asked, by whom and on what grounds; then the options, or the answer. */
export function Question({ decision }: { decision: Decision }): View {
  const { id, question, reason, grounds, asker, time, branch, blocking, task, status, cause } = decision;
  return htm`
    <header class="cluster soft small">
      <${Person} name=${asker} /><${Age} time=${time} /><${Branch} name=${branch} />
      <span class="grow" />
      ${task && htm`<a class="badge" href=${recordHref("task", task)}>${task}</a>`}
      ${
    status !== "open"
      ? htm`<${Status} status=${status} />`
      : blocking && htm`<${Badge} tone="warn" icon="blocked" text=${decisionWords.blocking} />`
  }
    </header>
    <h3 class="question"><a href=${recordHref("decision", id)}>${question}</a></h3>
    <div class="soft"><${Markdown} text=${reason} /></div>
    ${
    status === "open" && cause?.kind === "break" && !branch
      ? htm`<${UnreportedDiff} path=${cause.path} />`
      : groundRows(grounds)
  }
    <${status === "open" ? Options : Outcome} decision=${decision} />
  `;
}

function Options({ decision: { id, options, recommendation } }: { decision: Decision }): View {
  const draft = useDraft(id, { comment: "" });
  const [choose, busy] = useOnce(async (option: number) => {
    if (!await attempt("answer", { id, option, comment: draft.values.comment.trim() || undefined })) return;
    draft.sent();
    showToast({ text: decisionWords.answered(options[option]!) });
  });
  const comment = { label: decisionWords.comment, placeholder: decisionWords.comment, unlabelled: true };
  return htm`
    <div class="options" role="group" aria-label=${decisionWords.options}>
      ${
    options.map((text, option) =>
      htm`<button class=${
        classes("option", option === recommendation && "recommended")
      } aria-busy=${busy} onClick=${() => choose(option)}>
        <span class="grow">${text}</span>${
        option === recommendation && htm`<span class="small">${decisionWords.recommended}</span>`
      }
      </button>`
    )
  }
    </div>
    <div class="quiet"><${Control} field=${comment} value=${draft.values.comment} onInput=${(comment: string) =>
    draft.set({ comment })} /></div>
  `;
}

function Outcome({ decision: { options, recommendation, answer, cleared } }: { decision: Decision }): View {
  return htm`
    <ul class="options">
      ${
    options.map((text, option) =>
      htm`<li class=${classes("option", option === answer?.option ? "chosen" : "muted")}>
        <span class="grow">${text}</span>
        <span class="small">${
        option === answer?.option ? decisionWords.chosen : option === recommendation && decisionWords.recommended
      }</span>
      </li>`
    )
  }
    </ul>
    ${
    answer
      ? htm`<p class="cluster soft small"><${Person} name=${answer.by} /><${Age} time=${answer.time} /></p>`
      : htm`<p class="soft">${cleared}</p>`
  }
    ${answer?.comment && htm`<${Markdown} text=${answer.comment} />`}
  `;
}
