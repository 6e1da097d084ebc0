import type { Result } from "../../data/api.ts";
import { useQuery } from "../../data/query.ts";
import { CARDS_AT_FIRST } from "../../limits.ts";
import { nodeHref } from "../../shell/records.ts";
import { htm, type View } from "../../ui/html.ts";
import { listSection } from "../../ui/layout.ts";
import { Status } from "../../ui/marks.ts";
import { someCards } from "../../ui/rows.ts";
import { Empty, loaded } from "../../ui/states.ts";
import { recordRow } from "./grounds.ts";
import { evidenceWords } from "./words.ts";

export function ReviewTab(): View {
  const { noFindings, noFindingsHint } = evidenceWords;
  return loaded(useQuery("findings", {}), ({ findings }) => {
    if (findings.length > 0) return htm`<div class="sheet">${someCards(findings, findingCard, CARDS_AT_FIRST)}</div>`;
    return htm`<${Empty} icon="done" title=${noFindings} text=${noFindingsHint} command="cockpit review" />`;
  });
}

export function findingCard(finding: Result<"findings">["findings"][number]): View {
  const { path, line, rule, severity, message, claims } = finding;
  return htm`
    <article class="card stack">
      <header class="cluster">
        <${Status} status=${severity} />
        <a class="link grow" href=${nodeHref(`file:${path}`)}><code>${path}${line && `:${line}`}</code></a>
        <span class="muted small">${rule}</span>
      </header>
      <p>${message}</p>
      ${listSection(evidenceWords.affects, claims, (claim) => recordRow({ ...claim, kind: "claim" }))}
    </article>
  `;
}
