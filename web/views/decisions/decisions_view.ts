import { useQuery } from "../../data/query.ts";
import { href, hrefWithin, route } from "../../shell/router.ts";
import { Button } from "../../ui/buttons.ts";
import { openDialog } from "../../ui/dialog.ts";
import { Filter, filtered } from "../../ui/filter.ts";
import { htm, type View } from "../../ui/html.ts";
import { useKeys } from "../../ui/keys.ts";
import { Page } from "../../ui/layout.ts";
import { Age, Badge, Branch, Person, Status } from "../../ui/marks.ts";
import { withoutMarks } from "../../ui/plain_text.ts";
import { Row } from "../../ui/rows.ts";
import { Empty, loaded } from "../../ui/states.ts";
import { matchList, TALL_ROW_PX } from "../../ui/virtual_list.ts";
import { viewWords } from "../../words/common.ts";
import { threadWords } from "../threads/words.ts";
import { Proof } from "../tasks/task_marks.ts";
import { AdrDialog } from "./adr_dialog.ts";
import { type Adr, AdrPanel, DecisionPanel, findAdr } from "./panels.ts";
import type { Decision } from "./question.ts";
import { decisionWords } from "./words.ts";

/** More than fits on a row. */
const PREVIEW_CHARS = 300;

const addAdr = () => openDialog(AdrDialog, {});

export function DecisionsView(): View {
  const [, id] = route.value.path;
  const onQuestions = id === "questions" || Boolean(id?.startsWith("decision-"));
  const openId = id === "questions" ? undefined : id;
  const open = useQuery("status", {}, { patient: true }).data?.decisions.length;
  useKeys({ c: addAdr });
  const tabs = [
    { href: href(["decisions"]), label: decisionWords.adrs, current: !onQuestions },
    { href: href(["decisions", "questions"]), label: decisionWords.questions, current: onQuestions, count: open },
  ];
  const actions = htm`
    <${Filter} />
    <${Button} primary icon="plus" label=${decisionWords.addAdr} shortcut="C" onClick=${addAdr} />
  `;
  const panel = openId && htm`<${onQuestions ? DecisionPanel : AdrPanel} id=${openId} />`;
  return htm`
    <${Page} title=${viewWords.decisions} tabs=${tabs} actions=${actions} panel=${panel}>
      <${onQuestions ? Questions : Adrs} openId=${openId} />
    <//>
  `;
}

function Adrs({ openId }: { openId?: string }): View {
  return loaded(useQuery("adr list", {}), ({ adrs }) => {
    const { noAdrs, noAdrsHint } = decisionWords;
    if (adrs.length === 0) {
      const button = htm`<${Button} label=${decisionWords.addAdr} onClick=${addAdr} />`;
      return htm`<${Empty} icon="adr" title=${noAdrs} text=${noAdrsHint}>${button}<//>`;
    }
    const open = findAdr(adrs, openId);
    return matchList({
      label: decisionWords.adrs,
      items: filtered(adrs, (adr) => `${adr.label} ${adr.title} ${adr.decision} ${adr.proposer}`).toReversed(),
      keyOf: ({ id }) => id,
      row: (adr) => adrRow(adr, adr === open),
      rowPx: TALL_ROW_PX,
      reveal: open?.id,
    });
  });
}

function adrRow(adr: Adr, selected: boolean): View {
  return htm`
    <${Row}
      href=${hrefWithin("decisions", adr.id)}
      selected=${selected}
      status=${adr.status}
      lead=${htm`<span class="count">${adr.label}</span>`}
      title=${adr.title}
      below=${preview(adr.decision)}
    >
      ${adr.superseded_by ? htm`<${Status} status=${adr.status} />` : htm`<${Proof} proof=${adr.proof} />`}
      <${Branch} name=${adr.unmerged} />
      <${Person} name=${adr.proposer} />
      <span class="count roomy">${adr.date}</span>
    <//>
  `;
}

function Questions({ openId }: { openId?: string }): View {
  return loaded(useQuery("decisions", { all: true }), ({ decisions }) => {
    const { noQuestions, noQuestionsHint } = decisionWords;
    if (decisions.length === 0) return htm`<${Empty} icon="decision" title=${noQuestions} text=${noQuestionsHint} />`;
    return matchList({
      label: decisionWords.questions,
      items: filtered(decisions, ({ question, asker, answer }) => `${question} ${asker} ${answer?.choice ?? ""}`),
      keyOf: ({ id }) => id,
      row: (decision) => questionRow(decision, decision.id === openId),
      rowPx: TALL_ROW_PX,
      reveal: openId,
    });
  });
}

function preview(markdown: string): string {
  return withoutMarks(markdown.slice(0, PREVIEW_CHARS));
}

/** An option is plain text, and a person's own words are Markdown. */
function answerText({ option, choice }: NonNullable<Decision["answer"]>): string {
  return option === null ? preview(choice) : choice;
}

function questionRow(decision: Decision, selected: boolean): View {
  const { id, question, status, answer, cleared, reason, cause, asker, time } = decision;
  const outcome = answer ? `${answer.by}: ${answerText(answer)}` : cleared ?? (cause ? reason : preview(reason));
  const href = hrefWithin("decisions", id);
  return htm`
    <${Row} href=${href} selected=${selected} status=${status} title=${question} below=${outcome}>
      <${Badge} tone="accent" text=${status === "open" && threadWords.yourTurn} />
      <${Person} name=${asker} /><${Age} time=${time} />
    <//>
  `;
}
