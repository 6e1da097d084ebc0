import { useQuery } from "../../data/query.ts";
import { href, hrefWithin, route } from "../../shell/router.ts";
import { Button } from "../../ui/buttons.ts";
import { openDialog } from "../../ui/dialog.ts";
import { htm, type View } from "../../ui/html.ts";
import { useKeys } from "../../ui/keys.ts";
import { Filter, filtered, Page, Tabs } from "../../ui/layout.ts";
import { Age, Badge, Branch, Person, Status, StatusIcon } from "../../ui/marks.ts";
import { Row } from "../../ui/rows.ts";
import { Empty, loaded, NoMatch } from "../../ui/states.ts";
import { TALL_ROW_PX, virtualList } from "../../ui/virtual_list.ts";
import { viewWords } from "../../words/common.ts";
import { threadWords } from "../threads/words.ts";
import { Proof } from "../tasks/task_marks.ts";
import { AdrDialog } from "./adr_dialog.ts";
import { type Adr, AdrPanel, DecisionPanel, findAdr } from "./panels.ts";
import type { Decision } from "./question.ts";
import { decisionWords } from "./words.ts";

const addAdr = () => openDialog(AdrDialog, {});

export function DecisionsView(): View {
  const [, id] = route.value.path;
  const onQuestions = id === "questions" || Boolean(id?.startsWith("decision-"));
  const openId = id === "questions" ? undefined : id;
  const open = useQuery("status", {}).data?.decisions.length;
  useKeys({ c: addAdr });
  const tabs = [
    { href: href(["decisions"]), label: decisionWords.adrs, current: !onQuestions },
    { href: href(["decisions", "questions"]), label: decisionWords.questions, current: onQuestions, count: open },
  ];
  return htm`<${Page}
    title=${viewWords.decisions}
    tabs=${htm`<${Tabs} label=${viewWords.decisions} tabs=${tabs} />`}
    actions=${htm`<${Filter} /><${Button} primary icon="plus" label=${decisionWords.addAdr} shortcut="C" onClick=${addAdr} />`}
    panel=${openId && htm`<${onQuestions ? DecisionPanel : AdrPanel} id=${openId} />`}
  >
    <${onQuestions ? Questions : Adrs} openId=${openId} />
  <//>`;
}

function Adrs({ openId }: { openId?: string }): View {
  return loaded(useQuery("adr list", {}), ({ adrs }) => {
    if (adrs.length === 0) {
      return htm`<${Empty} icon="adr" title=${decisionWords.noAdrs} text=${decisionWords.noAdrsHint}><${Button} label=${decisionWords.addAdr} onClick=${addAdr} /><//>`;
    }
    const open = findAdr(adrs, openId);
    const row = (adr: Adr) =>
      htm`<${Row} class="tall" href=${hrefWithin("decisions", adr.id)} selected=${
        adr === open
      } lead=${htm`<${StatusIcon} status=${adr.status} /><span class="count">${adr.label}</span>`} title=${htm`<p>${adr.title}</p><p class="muted">${
        adr.decision.slice(0, 300)
      }</p>`}>
      ${adr.superseded_by ? htm`<${Status} status=${adr.status} />` : htm`<${Proof} proof=${adr.proof} />`}
      <${Branch} name=${adr.unmerged} />
      ${adr.proposer && htm`<${Person} name=${adr.proposer} />`}
      <span class="count roomy">${adr.date}</span>
    <//>`;
    const items = filtered(adrs, ({ label, title, decision, proposer }) => `${label} ${title} ${decision} ${proposer}`)
      .toReversed();
    return items.length === 0 ? htm`<${NoMatch} />` : virtualList({
      label: decisionWords.adrs,
      items,
      keyOf: ({ id }) => id,
      row,
      rowPx: TALL_ROW_PX,
      reveal: open?.id,
    });
  });
}

function Questions({ openId }: { openId?: string }): View {
  const row = ({ id, question, status, answer, cleared, reason, asker, time }: Decision) =>
    htm`<${Row} class="tall" href=${hrefWithin("decisions", id)} selected=${
      id === openId
    } lead=${htm`<${StatusIcon} status=${status} />`} title=${htm`<p>${question}</p><p class="muted">${
      answer ? `${answer.by}: ${answer.choice}` : cleared ?? reason.slice(0, 300)
    }</p>`}>
      ${status === "open" && htm`<${Badge} tone="accent" text=${threadWords.yourTurn} />`}
      <${Person} name=${asker} /><${Age} time=${time} />
    <//>`;
  return loaded(useQuery("decisions", { all: true }), ({ decisions }) => {
    if (decisions.length === 0) {
      return htm`<${Empty} icon="decision" title=${decisionWords.noQuestions} text=${decisionWords.noQuestionsHint} />`;
    }
    const items = filtered(decisions, ({ question, asker, answer }) => `${question} ${asker} ${answer?.choice ?? ""}`);
    return items.length === 0 ? htm`<${NoMatch} />` : virtualList({
      label: decisionWords.questions,
      items,
      keyOf: ({ id }) => id,
      row,
      rowPx: TALL_ROW_PX,
      reveal: openId,
    });
  });
}
