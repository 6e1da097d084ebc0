import type { Result } from "../../data/api.ts";
import { attempt } from "../../data/change.ts";
import { useQuery } from "../../data/query.ts";
import { recordHref } from "../../shell/records.ts";
import { href } from "../../shell/router.ts";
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
  return htm`<${Panel} kind=${kindWords.adr} id=${id} back=${href(["decisions"])}>
    ${
    loaded(useQuery("adr list", {}), ({ adrs }) => {
      const adr = findAdr(adrs, id);
      return adr ? htm`<${AdrDetails} adr=${adr} adrs=${adrs} />` : htm`<${Gone} />`;
    })
  }
  <//>`;
}

function AdrDetails({ adr, adrs }: { adr: Adr; adrs: Adr[] }): View {
  const link = (other: Adr | undefined) =>
    other && htm`<a class="link" href=${recordHref("adr", other.id)}>${other.label} ${other.title}</a>`;
  const parts = (["context", "decision", "consequence"] as const).filter((part) => adr[part]);
  return htm`
    <h2 class="record-title"><span class="muted">${adr.label}</span> ${adr.title}</h2>
    ${
    facts([
      [
        words.status,
        htm`<${Status} status=${adr.status} /><${Proof} proof=${adr.proof} /><${Branch} name=${adr.unmerged} />`,
      ],
      [decisionWords.proposer, adr.proposer && htm`<${Person} name=${adr.proposer} />`],
      [words.when, adr.date],
      [decisionWords.supersedes, link(findAdr(adrs, adr.supersedes))],
      [decisionWords.supersededBy, link(findAdr(adrs, adr.superseded_by))],
    ])
  }
    ${parts.map((part) => htm`<${Section} title=${decisionWords[part]}><${Markdown} text=${adr[part]} /><//>`)}
    ${adr.rests_on.length > 0 && !adr.superseded_by && !adr.unmerged && htm`<${Grounds} id=${adr.id} />`}
    ${
    !adr.superseded_by && htm`<div><${Button} label=${decisionWords.supersede} onClick=${() =>
      openDialog(AdrDialog, { supersedes: adr.id })} /></div>`
  }
  `;
}

export function DecisionPanel({ id }: { id: string }): View {
  const toAdr = ({ adr, answer }: Decision) =>
    adr ? htm`<a class="button" href=${recordHref("adr", adr)}>${decisionWords.openAdr}</a>` : answer &&
      htm`<${Button} icon="adr" label=${decisionWords.makeAdr} onClick=${() => attempt("answer adr", { id })} />`;
  return htm`<${Panel} kind=${kindWords.decision} id=${id} back=${href(["decisions", "questions"])}>
    ${
    loaded(useQuery("decisions", { all: true }), ({ decisions }) => {
      const decision = decisions.find((decision) => decision.id === id);
      return decision
        ? htm`<div class="stack"><${Question} decision=${decision} /></div><div>${toAdr(decision)}</div>`
        : htm`<${Gone} />`;
    })
  }
  <//>`;
}
