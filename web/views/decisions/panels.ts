import type { Result } from "../../data/api.ts";
import { attempt } from "../../data/change.ts";
import { useQuery } from "../../data/query.ts";
import { recordHref } from "../../shell/records.ts";
import { hrefWithin } from "../../shell/router.ts";
import { Button } from "../../ui/buttons.ts";
import { openDialog } from "../../ui/dialog.ts";
import { htm, type View } from "../../ui/html.ts";
import { facts, Panel, Section } from "../../ui/layout.ts";
import { Markdown } from "../../ui/markdown.ts";
import { Branch, Person, Status } from "../../ui/marks.ts";
import { Gone, loaded } from "../../ui/states.ts";
import { kindWords, words } from "../../words/common.ts";
import { Grounds } from "../evidence/grounds.ts";
import { Proof } from "../tasks/task_marks.ts";
import { AdrDialog } from "./adr_dialog.ts";
import { type Decision, Question } from "./question.ts";
import { decisionWords } from "./words.ts";

export type Adr = Result<"adr list">["adrs"][number];

/** By its id, or by its label, such as ADR-002. */
export function findAdr(adrs: Adr[], name: string | undefined | null): Adr | undefined {
  return adrs.find(({ id, label }) => name === id || name === label);
}

export function AdrPanel({ id }: { id: string }): View {
  const body = loaded(useQuery("adr list", {}), ({ adrs }) => {
    const adr = findAdr(adrs, id);
    return adr ? adrDetails(adr, adrs) : htm`<${Gone} />`;
  });
  return htm`<${Panel} kind=${kindWords.adr} id=${id} back=${hrefWithin("decisions")}>${body}<//>`;
}

function adrDetails(adr: Adr, adrs: Adr[]): View {
  const { id, label, title, status, proof, proposer, superseded_by, unmerged } = adr;
  const link = (other: Adr | undefined) =>
    other && htm`<a class="link" href=${recordHref("adr", other.id)}>${other.label} ${other.title}</a>`;
  const factList = facts([
    [words.status, htm`<${Status} status=${status} /><${Proof} proof=${proof} /><${Branch} name=${unmerged} />`],
    [decisionWords.proposer, proposer && htm`<${Person} name=${proposer} />`],
    [words.when, adr.date],
    [decisionWords.supersedes, link(findAdr(adrs, adr.supersedes))],
    [decisionWords.supersededBy, link(findAdr(adrs, superseded_by))],
  ]);
  const parts = (["context", "decision", "consequence"] as const).filter((part) => adr[part])
    .map((part) => htm`<${Section} title=${decisionWords[part]}><${Markdown} text=${adr[part]} /><//>`);
  const supersede = () => openDialog(AdrDialog, { supersedes: id });
  return htm`
    <h2 class="record-title"><span class="muted">${label}</span> ${title}</h2>
    ${factList}
    ${parts}
    ${adr.rests_on.length > 0 && !superseded_by && !unmerged && htm`<${Grounds} id=${id} />`}
    ${!superseded_by && htm`<div><${Button} label=${decisionWords.supersede} onClick=${supersede} /></div>`}
  `;
}

export function DecisionPanel({ id }: { id: string }): View {
  const body = loaded(useQuery("decisions", { all: true }), ({ decisions }) => {
    const decision = decisions.find((decision) => decision.id === id);
    if (!decision) return htm`<${Gone} />`;
    return htm`<div class="stack"><${Question} decision=${decision} /></div><div>${wayToAdr(decision)}</div>`;
  });
  return htm`<${Panel} kind=${kindWords.decision} id=${id} back=${hrefWithin("decisions", "questions")}>${body}<//>`;
}

function wayToAdr({ id, adr, answer }: Decision): View {
  if (adr) return htm`<a class="button" href=${recordHref("adr", adr)}>${decisionWords.openAdr}</a>`;
  const promote = () => attempt("answer adr", { id });
  return answer && htm`<${Button} icon="adr" label=${decisionWords.makeAdr} onClick=${promote} />`;
}
