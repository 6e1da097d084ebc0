import type { Result } from "../../data/api.ts";
import { useQuery } from "../../data/query.ts";
import { hrefWithin } from "../../shell/router.ts";
import { filtered } from "../../ui/filter.ts";
import { htm, type View } from "../../ui/html.ts";
import { Age, Person, Status } from "../../ui/marks.ts";
import { Row } from "../../ui/rows.ts";
import { Empty, loaded } from "../../ui/states.ts";
import { matchList } from "../../ui/virtual_list.ts";
import { formatDuration } from "../../words/formats.ts";
import { citedValue } from "./claim_panel.ts";
import { NoClaims } from "./graph/graph.ts";
import { isBroken } from "./graph/model.ts";
import { runStatus } from "./run_panel.ts";
import { evidenceWords } from "./words.ts";

type Run = Result<"runs">["runs"][number];

/** Broken ones first, then the newest. */
export function ClaimsTab({ openId }: { openId?: string }): View {
  function row(
    { id, text, status, caveats, evidence, actor, time }: Result<"claims">["claims"][number],
  ): View {
    // One of several values, as under a mean, would pass for the claim's own.
    const cited = evidence.length === 1 ? evidence[0] : undefined;
    return htm`
      <${Row}
        href=${hrefWithin("evidence", "claims", id)}
        selected=${id === openId}
        status=${status}
        title=${text}
        aside=${caveats?.join("; ")}
      >
        ${status !== "valid" && htm`<${Status} status=${status} />`}
        <code class="figure roomy truncate">${cited?.value !== undefined && citedValue(cited)}</code>
        <${Person} name=${actor} /><${Age} time=${time} />
      <//>
    `;
  }
  return loaded(useQuery("claims", {}), ({ claims }) => {
    if (claims.length === 0) return htm`<${NoClaims} />`;
    const items = filtered(claims, ({ id, text, status, actor }) => `${id} ${text} ${status} ${actor}`)
      .toReversed().sort((a, b) => Number(isBroken(b)) - Number(isBroken(a)));
    return matchList({ label: evidenceWords.claims, items, keyOf: ({ id }) => id, row, reveal: openId });
  });
}

export function RunsTab({ openId }: { openId?: string }): View {
  const lineOf = ({ settings, command }: Run): string => [...settings, command].join(" ");
  function row(run: Run): View {
    const { id, outputs, duration_ms, actor, started_at } = run;
    const status = runStatus(run.status, run.verdict);
    return htm`
      <${Row}
        href=${hrefWithin("evidence", "runs", id)}
        selected=${id === openId}
        status=${status}
        title=${htm`<code>${lineOf(run)}</code>`}
        aside=${outputs.slice(0, 3).join(", ")}
      >
        ${status !== "succeeded" && htm`<${Status} status=${status} />`}
        <span class="count roomy">${formatDuration(duration_ms)}</span>
        <${Person} name=${actor} /><${Age} time=${started_at} />
      <//>
    `;
  }
  return loaded(useQuery("runs", { verdicts: true }), ({ runs }) => {
    const { noRuns, noRunsHint } = evidenceWords;
    if (runs.length === 0) {
      return htm`<${Empty} icon="run" title=${noRuns} text=${noRunsHint} command="cockpit run -- python train.py" />`;
    }
    const items = filtered(runs, (run) => [run.id, lineOf(run), run.status, run.verdict, run.actor].join(" "));
    return matchList({ label: evidenceWords.runs, items, keyOf: ({ id }) => id, row, reveal: openId });
  });
}
