// The parts of `why` that any record resting on runs and claims can show.

import type { Result } from "../../data/api.ts";
import { useQuery } from "../../data/query.ts";
import { iconOf } from "../../shell/records.ts";
import { Command } from "../../ui/buttons.ts";
import { Diff } from "../../ui/diff.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { listSection } from "../../ui/layout.ts";
import { Status } from "../../ui/marks.ts";
import { Row, someRows } from "../../ui/rows.ts";
import { loaded } from "../../ui/states.ts";
import { words } from "../../words/common.ts";
import { evidenceHref } from "./addresses.ts";
import { isBroken } from "./graph/model.ts";
import { evidenceWords } from "./words.ts";

export type Why = Result<"why">;

const CHAIN_INDENT_MAX = 4;

export function Grounds({ id }: { id: string }): View {
  return loaded(useQuery("why", { id }), (why) => [breakage(why), chain(why)]);
}

/** The causes, the diffs behind them, and the way back. */
export function breakage({ id, status, reasons, diffs }: Why): View {
  if (!isBroken({ status })) return null;
  const stale = status === "stale";
  const repair = htm`<p class="muted">${evidenceWords.repair}</p><${Command} text="cockpit rerun ${id}" />`;
  return htm`
    <div class="stack">
      <div class=${classes("notice", stale ? "bad" : "warn")}>
        <strong>${stale ? evidenceWords.whyBroken : evidenceWords.whyUnverified}</strong>
        ${reasons.map(({ cause }) => htm`<p>${cause}</p>`)}
      </div>
      ${diffs.map(({ path, diff }) => htm`<${Diff} path=${path} patch=${diff} />`)}
      ${stale && reasons.some(({ path }) => path) && repair}
    </div>
  `;
}

/** The tree of what a record rests on, down to each function. */
export function chain(why: Why): View {
  function row({ id, kind, label, status, depth, cause }: Why["chain"][number]): View {
    const mark = htm`<${Status} status=${cause && status === "stale" ? "changed" : status} />`;
    return htm`
      <${Row}
        class="nested compact"
        style=${{ "--depth": Math.min(depth - 1, CHAIN_INDENT_MAX) }}
        href=${evidenceHref(kind, id)}
        icon=${iconOf(kind)}
        tone=${status === "stale" ? "bad" : "neutral"}
        title=${label}
      >
        ${(status !== "valid" || depth === 1) && mark}
      <//>
    `;
  }
  return listSection(words.restsOn, why.chain.slice(1), row, { atFirst: 10 });
}

/** A link to any record, with its verdict if one is given. */
export function recordRow(
  { kind, id, text, status }: { kind: string; id: string; text: string; status?: string },
): View {
  return htm`
    <${Row} key=${id} class="compact" href=${evidenceHref(kind, id)} icon=${iconOf(kind)} title=${text || id}>
      ${status && htm`<${Status} status=${status} />`}
    <//>
  `;
}

/** Claims or runs, each with its verdict. */
export function groundRows(grounds: { id: string; text: string; status: string }[]): View {
  return someRows(grounds, (ground) => recordRow({ ...ground, kind: ground.id.split("-")[0]! }), 3);
}

/** The records that rest directly on a run or a claim. */
export function Resting({ id }: { id: string }): View {
  const { nodes = [], edges = [] } = useQuery("evidence_graph", { id }).data ?? {};
  const above = new Set(edges.filter(({ from }) => from === id).map(({ to }) => to));
  const records = nodes.filter(({ id, quote }) => above.has(id) && !quote).map((node) => ({
    ...node,
    text: node.label,
  }));
  return listSection(evidenceWords.dependents, records, recordRow);
}
