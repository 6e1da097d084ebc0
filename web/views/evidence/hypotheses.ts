import { useLayoutEffect } from "preact/hooks";
import type { Result } from "../../data/api.ts";
import { attempt } from "../../data/change.ts";
import { useQuery } from "../../data/query.ts";
import { recordHref } from "../../shell/records.ts";
import { Button } from "../../ui/buttons.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { Section } from "../../ui/layout.ts";
import { Age, Badge, Person, Status } from "../../ui/marks.ts";
import { someCards } from "../../ui/rows.ts";
import { Empty, loaded } from "../../ui/states.ts";
import { statusWords } from "../../words/common.ts";
import { phraseFor } from "../../words/language.ts";
import { groundRows } from "./grounds.ts";
import { evidenceWords } from "./words.ts";

type Hypothesis = Result<"hypothesis list">["hypotheses"][number];
type Premise = Result<"premise list">["premises"][number];
type Cited = { id: string; text: string; status: string };

const CARDS_AT_FIRST = 30;
const RISK_TONES = { high: "bad", medium: "warn", low: "neutral" };

/** What is believed but not shown: hypotheses to test, and premises that claims lean on. */
export function HypothesesTab({ openId }: { openId?: string }): View {
  const [first, second] = [useQuery("hypothesis list", {}), useQuery("premise list", {})];
  const claims = useQuery("claims", {}).data?.claims ?? [];
  useLayoutEffect(() => document.querySelector(".card.selected")?.scrollIntoView({ block: "center" }), [
    openId,
    !first.data,
    !second.data,
  ]);
  function cards<T extends { id: string }>(title: string, items: T[], body: (item: T) => View): View {
    const card = (item: T) =>
      htm`<article key=${item.id} class=${classes("card stack", item.id === openId && "selected")}>${
        body(item)
      }</article>`;
    const atFirst = Math.max(CARDS_AT_FIRST, items.findIndex(({ id }) => id === openId) + 1);
    return items.length > 0 &&
      htm`<${Section} title=${title} count=${items.length}>${someCards(items, card, atFirst)}<//>`;
  }
  return loaded(
    first,
    ({ hypotheses }) =>
      loaded(
        second,
        ({ premises }) =>
          hypotheses.length + premises.length === 0
            ? htm`<${Empty} icon="hypothesis" title=${evidenceWords.noHypotheses} text=${evidenceWords.noHypothesesHint} command='cockpit hypothesis H1 "A larger cache halves the latency"' />`
            : htm`<div class="sheet">
          ${cards(evidenceWords.hypotheses, hypotheses, hypothesisCard)}
          ${
              cards(evidenceWords.premises, premises, (premise) =>
                premiseCard(
                  premise,
                  claims.filter(({ id }) => premise.claims.includes(id)),
                ))
            }
        </div>`,
      ),
  );
}

function hypothesisCard({ id, label, one, status, declared, claims, actor, time }: Hypothesis): View {
  return htm`
    <header class="cluster soft small">
      <${Status} status=${status} /><a class="grow muted" href=${
    recordHref("hypothesis", id)
  }>${id}</a><${Person} name=${actor} /><${Age} time=${time} />
    </header>
    <h3>${label}</h3>
    ${one && htm`<p class="soft">${one}</p>`}
    ${
    status !== declared &&
    htm`<p class="warn toned">${evidenceWords.lostEvidence(phraseFor(statusWords, declared).toLowerCase())}</p>`
  }
    ${groundRows(claims)}
  `;
}

function premiseCard(
  { id, text, status, risk, used_by, grounds, changed_grounds, actor, time }: Premise,
  claims: Cited[],
): View {
  const resolve = (verdict: "verified" | "rejected") => () => attempt("premise", { id, verdict });
  return htm`
    <header class="cluster soft small">
      ${
    status === "open"
      ? htm`<${Badge} tone=${RISK_TONES[risk]} icon="premise" text=${evidenceWords.risk(statusWords[risk])} />`
      : htm`<${Status} status=${status} />`
  }
      <a class="grow muted" href=${recordHref("premise", id)}>${
    used_by ?? id
  }</a><${Person} name=${actor} /><${Age} time=${time} />
    </header>
    <h3>${text}</h3>
    ${groundRows(claims)}
    <footer class="cluster">
      ${
    grounds.map((path) =>
      changed_grounds.includes(path)
        ? htm`<${Badge} tone="bad" icon="file" text=${`${path} · ${statusWords.changed}`} />`
        : htm`<${Badge} icon="file" text=${path} />`
    )
  }
      <span class="grow" />
      ${
    status !== "verified" &&
    htm`<${Button} icon="check" label=${evidenceWords.verify} onClick=${resolve("verified")} />`
  }
      ${
    status !== "rejected" &&
    htm`<${Button} icon="close" label=${evidenceWords.reject} onClick=${resolve("rejected")} />`
  }
    </footer>
  `;
}
