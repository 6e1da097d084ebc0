import { useLayoutEffect } from "preact/hooks";
import type { Result } from "../../data/api.ts";
import { attempt } from "../../data/change.ts";
import { useQuery } from "../../data/query.ts";
import { CARDS_AT_FIRST } from "../../limits.ts";
import { recordHref } from "../../shell/records.ts";
import { Button } from "../../ui/buttons.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import type { IconName } from "../../ui/icon.ts";
import { listSection } from "../../ui/layout.ts";
import { Age, Badge, Person, Status } from "../../ui/marks.ts";
import { Empty, loaded } from "../../ui/states.ts";
import { showToast } from "../../ui/toasts.ts";
import { statusWords } from "../../words/common.ts";
import { phraseFor } from "../../words/language.ts";
import { groundRows } from "./grounds.ts";
import { evidenceWords } from "./words.ts";

type Hypothesis = Result<"hypothesis list">["hypotheses"][number];
type Premise = Result<"premise list">["premises"][number];
type Cited = { id: string; text: string; status: string };

const RISK_TONES = { high: "bad", medium: "warn", low: "neutral" };
const EXAMPLE = 'cockpit hypothesis H1 "A larger cache halves the latency"';

/** What is believed but not shown: hypotheses to test, and premises that claims lean on. */
export function HypothesesTab({ openId }: { openId?: string }): View {
  const hypothesisList = useQuery("hypothesis list", {});
  const premiseList = useQuery("premise list", {});
  const claims = useQuery("claims", {}).data?.claims ?? [];
  const both = {
    data: hypothesisList.data && premiseList.data && { ...hypothesisList.data, ...premiseList.data },
    error: hypothesisList.error ?? premiseList.error,
  };
  useLayoutEffect(() => {
    document.querySelector(".card.selected")?.scrollIntoView({ block: "center" });
  }, [openId, !both.data]);

  function section<T extends { id: string }>(title: string, items: T[], body: (item: T) => View): View {
    const card = (item: T) => {
      const look = classes("card stack", item.id === openId && "selected");
      return htm`<article key=${item.id} class=${look}>${body(item)}</article>`;
    };
    const atFirst = Math.max(CARDS_AT_FIRST, items.findIndex(({ id }) => id === openId) + 1);
    return listSection(title, items, card, { cards: true, atFirst });
  }
  return loaded(both, ({ hypotheses, premises }) => {
    const { noHypotheses, noHypothesesHint } = evidenceWords;
    if (hypotheses.length + premises.length === 0) {
      return htm`<${Empty} icon="hypothesis" title=${noHypotheses} text=${noHypothesesHint} command=${EXAMPLE} />`;
    }
    return htm`
      <div class="sheet">
        ${section(evidenceWords.hypotheses, hypotheses, hypothesisCard)}
        ${section(evidenceWords.premises, premises, (premise) => premiseCard(premise, claims))}
      </div>
    `;
  });
}

export function Risk({ level }: { level: Premise["risk"] }): View {
  return htm`<${Badge} tone=${RISK_TONES[level]} text=${evidenceWords.risk(statusWords[level])} />`;
}

function heading(kind: string, { id, actor, time }: Hypothesis | Premise, badge: View, text: string): View {
  return htm`
    <header class="cluster soft small">
      ${badge}<a class="grow muted" href=${recordHref(kind, id)}>${id}</a>
      <${Person} name=${actor} /><${Age} time=${time} />
    </header>
    <h3>${text}</h3>
  `;
}

function hypothesisCard(hypothesis: Hypothesis): View {
  const { label, one, status, declared, claims } = hypothesis;
  const buttons = declared === "open" ? verdictButtons(hypothesis) : reopenButton(hypothesis);
  const fallen = evidenceWords.lostEvidence(phraseFor(statusWords, declared).toLowerCase());
  return htm`
    ${heading("hypothesis", hypothesis, htm`<${Status} status=${status} />`, label)}
    ${one && htm`<p class="soft">${one}</p>`}
    ${status !== declared && htm`<p class="warn toned">${fallen}</p>`}
    ${groundRows(claims)}
    <footer class="cluster ending">${buttons}</footer>
  `;
}

/** A verdict rests on the valid claims that the card shows, and on no other. */
function verdictButtons({ id, claims }: Hypothesis): View {
  const valid = claims.filter(({ status }) => status === "valid").map(({ id }) => id);
  const settle = (status: "verified" | "refuted") => () => attempt("hypothesis", { id, status, claims: valid });
  return valid.length > 0 && htm`
    <${Button} icon="check" label=${evidenceWords.markVerified} onClick=${settle("verified")} />
    <${Button} icon="close" label=${evidenceWords.markRefuted} onClick=${settle("refuted")} />
  `;
}

function reopenButton({ id, label, declared, rests_on }: Hypothesis): View {
  async function reopen(): Promise<void> {
    if (!await attempt("hypothesis", { id, status: "open" })) return;
    const undo = () => attempt("hypothesis", { id, status: declared, claims: rests_on });
    showToast({ text: evidenceWords.reopened(label), undo });
  }
  return htm`<${Button} icon="refresh" label=${evidenceWords.reopen} onClick=${reopen} />`;
}

function premiseCard(premise: Premise, claims: Cited[]): View {
  const { id, text, status, risk, used_by, grounds, changed_grounds } = premise;
  const badge = status === "open" ? htm`<${Risk} level=${risk} />` : htm`<${Status} status=${status} />`;
  const files = grounds.map((path) =>
    changed_grounds.includes(path)
      ? htm`<${Badge} tone="bad" icon="file" text="${path} · ${statusWords.changed}" />`
      : htm`<${Badge} icon="file" text=${path} />`
  );
  const resolving = (verdict: Premise["status"], icon: IconName, label: string) =>
    htm`<${Button} icon=${icon} label=${label} onClick=${() => attempt("premise", { id, verdict })} />`;
  const buttons = status === "open"
    ? [resolving("verified", "check", evidenceWords.verify), resolving("rejected", "close", evidenceWords.reject)]
    : resolving("open", "refresh", evidenceWords.reopen);
  return htm`
    ${heading("premise", premise, badge, text)}
    ${used_by && htm`<p class="soft">${evidenceWords.neededFor(used_by)}</p>`}
    ${groundRows(claims.filter(({ id }) => premise.claims.includes(id)))}
    <footer class="cluster">
      ${files}
      <span class="grow" />
      ${buttons}
    </footer>
  `;
}
