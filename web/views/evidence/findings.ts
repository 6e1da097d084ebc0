import type { Result } from "../../data/api.ts";
import { useQuery } from "../../data/query.ts";
import { htm, type View } from "../../ui/html.ts";
import { Status } from "../../ui/marks.ts";
import { someCards } from "../../ui/rows.ts";
import { Empty, loaded } from "../../ui/states.ts";
import { nodeHref } from "./graph/graph.ts";
import { Records } from "./grounds.ts";
import { evidenceWords } from "./words.ts";

export function ReviewTab(): View {
  return loaded(
    useQuery("findings", {}),
    ({ findings }) =>
      findings.length === 0
        ? htm`<${Empty} icon="done" title=${evidenceWords.noFindings} text=${evidenceWords.noFindingsHint} command="cockpit review" />`
        : htm`<div class="sheet"><${Findings} findings=${findings} withClaims /></div>`,
  );
}

export function Findings(
  { findings, withClaims }: { findings: Result<"findings">["findings"]; withClaims?: boolean },
): View {
  return someCards(findings, ({ path, line, rule, severity, message, claims }) =>
    htm`<article class="card stack">
    <header class="cluster">
      <${Status} status=${severity} />
      <a class="link grow" href=${nodeHref(`file:${path}`)}><code>${path}${line && `:${line}`}</code></a>
      <span class="muted small">${rule}</span>
    </header>
    <p>${message}</p>
    ${
      withClaims &&
      htm`<${Records} title=${evidenceWords.bearsOn} records=${claims.map((claim) => ({ ...claim, kind: "claim" }))} />`
    }
  </article>`, 30);
}
