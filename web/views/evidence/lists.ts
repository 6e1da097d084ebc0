import type { Result } from "../../data/api.ts";
import { useQuery } from "../../data/query.ts";
import { hrefWithin } from "../../shell/router.ts";
import { htm, type View } from "../../ui/html.ts";
import { filtered } from "../../ui/layout.ts";
import { Age, Person, Status, StatusIcon } from "../../ui/marks.ts";
import { Row } from "../../ui/rows.ts";
import { Empty, loaded, NoMatch } from "../../ui/states.ts";
import { virtualList } from "../../ui/virtual_list.ts";
import { formatDuration } from "../../words/formats.ts";
import { citedValue } from "./claim_panel.ts";
import { NoClaims } from "./graph/graph.ts";
import { isBroken } from "./graph/model.ts";
import type { Run } from "./run_panel.ts";
import { evidenceWords } from "./words.ts";

/** Broken ones first, then the newest. */
export function ClaimsTab({ openId }: { openId?: string }): View {
  const row = ({ id, text, status, evidence: [cited], actor, time }: Result<"claims">["claims"][number]) =>
    htm`<${Row} href=${hrefWithin("evidence", "claims", id)} selected=${
      id === openId
    } lead=${htm`<${StatusIcon} status=${status} />`} title=${text}>
      ${status !== "valid" && htm`<${Status} status=${status} />`}
      <code class="figure roomy truncate">${cited?.value !== undefined && citedValue(cited)}</code>
      <${Person} name=${actor} />
      <${Age} time=${time} />
    <//>`;
  return loaded(useQuery("claims", {}), ({ claims }) => {
    if (claims.length === 0) return htm`<${NoClaims} />`;
    const items = filtered(claims, ({ id, text, status, actor }) => `${id} ${text} ${status} ${actor}`).toReversed()
      .sort((a, b) => Number(isBroken(b)) - Number(isBroken(a)));
    return items.length === 0
      ? htm`<${NoMatch} />`
      : virtualList({ label: evidenceWords.claims, items, keyOf: ({ id }) => id, row, reveal: openId });
  });
}

export function RunsTab({ openId }: { openId?: string }): View {
  const row = ({ id, command, status, outputs, duration_ms, actor, started_at }: Run) =>
    htm`<${Row} href=${hrefWithin("evidence", "runs", id)} selected=${
      id === openId
    } lead=${htm`<${StatusIcon} status=${status} />`} title=${htm`<code>${command}</code><span class="muted roomy">${
      outputs.slice(0, 3).join(", ")
    }</span>`}>
      ${status !== "succeeded" && htm`<${Status} status=${status} />`}
      <span class="count roomy">${formatDuration(duration_ms)}</span>
      <${Person} name=${actor} />
      <${Age} time=${started_at} />
    <//>`;
  return loaded(useQuery("runs", {}), ({ runs }) => {
    if (runs.length === 0) {
      return htm`<${Empty} icon="run" title=${evidenceWords.noRuns} text=${evidenceWords.noRunsHint} command="cockpit run -- python train.py" />`;
    }
    const items = filtered(runs, ({ id, command, status, actor }) => `${id} ${command} ${status} ${actor}`);
    return items.length === 0
      ? htm`<${NoMatch} />`
      : virtualList({ label: evidenceWords.runs, items, keyOf: ({ id }) => id, row, reveal: openId });
  });
}
