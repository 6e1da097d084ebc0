// The parts of `why` that any record resting on runs and claims can show.

import type { Result } from "../../data/api.ts";
import { useQuery } from "../../data/query.ts";
import { iconOf, idHref, recordHref } from "../../shell/records.ts";
import { route } from "../../shell/router.ts";
import { Command } from "../../ui/buttons.ts";
import { Diff } from "../../ui/diff.ts";
import { classes, htm, type View } from "../../ui/html.ts";
import { Icon } from "../../ui/icon.ts";
import { Section } from "../../ui/layout.ts";
import { Status } from "../../ui/marks.ts";
import { Row, someRows } from "../../ui/rows.ts";
import { loaded } from "../../ui/states.ts";
import { words } from "../../words/common.ts";
import { nodeHref } from "./graph/graph.ts";
import { isBroken } from "./graph/model.ts";
import { evidenceWords } from "./words.ts";

export type Why = Result<"why">;

/** From within the graph a link stays in the graph. */
export function evidenceHref(kind: string, id: string): string {
  const [view, tab = "graph"] = route.value.path;
  return view === "evidence" && tab === "graph" ? nodeHref(id) : recordHref(kind, id);
}

export function Grounds({ id }: { id: string }): View {
  return loaded(useQuery("why", { id }), (why) => htm`<${Breakage} why=${why} /><${Chain} why=${why} />`);
}

/** The causes, the diffs behind them, and the way back. */
export function Breakage({ why: { id, status, reasons, diffs } }: { why: Why }): View {
  if (!isBroken({ status })) return null;
  const stale = status === "stale";
  return htm`<div class="stack">
    <div class=${classes("notice", stale ? "bad" : "warn")}>
      <strong>${stale ? evidenceWords.whyBroken : evidenceWords.whyUnverified}</strong>
      ${reasons.map(({ cause }) => htm`<p>${cause}</p>`)}
    </div>
    ${diffs.map(({ path, diff }) => htm`<${Diff} path=${path} patch=${diff} />`)}
    ${
    stale && reasons.some(({ path }) => path) &&
    htm`<p class="muted">${evidenceWords.repair}</p><${Command} text=${`cockpit rerun ${id}`} />`
  }
  </div>`;
}

export function Chain({ why: { chain } }: { why: Why }): View {
  const links = chain.slice(1);
  return links.length > 0 && htm`<${Section} title=${words.restsOn}>
    ${
    someRows(links, (link) =>
      htm`<${Row}
      class="task compact"
      style=${{ "--depth": Math.min(link.depth - 1, 4) }}
      href=${evidenceHref(link.kind, link.id)}
      lead=${htm`<${Icon} name=${iconOf(link.kind)} tone=${link.status === "stale" ? "bad" : "neutral"} />`}
      title=${link.label}
    >
      ${
        (link.status !== "valid" || link.depth === 1) &&
        htm`<${Status} status=${link.cause && link.status === "stale" ? "changed" : link.status} />`
      }
    <//>`, 10)
  }
  <//>`;
}

/** Claims or runs, each with its verdict. */
export function groundRows(grounds: { id: string; text: string; status: string }[]): View {
  const row = ({ id, text, status }: typeof grounds[number]) => {
    const icon = htm`<${Icon} name=${iconOf(id.split("-")[0]!)} tone="neutral" />`;
    return htm`<${Row} class="compact" href=${idHref(id)} lead=${icon} title=${
      text || id
    }><${Status} status=${status} /><//>`;
  };
  return someRows(grounds, row, 3);
}

/** Records by their kind, id and text, each a link. */
export function Records(
  { title, records }: { title: string; records: { kind: string; id: string; text: string }[] },
): View {
  return records.length > 0 && htm`<${Section} title=${title} count=${records.length}>
    ${
    someRows(records, ({ kind, id, text }) =>
      htm`<${Row} class="compact" href=${evidenceHref(kind, id)} lead=${htm`<${Icon} name=${
        iconOf(kind)
      } tone="neutral" />`} title=${text} />`)
  }
  <//>`;
}

/** What rests directly on a run or a claim. */
export function Resting({ id }: { id: string }): View {
  const { nodes = [], edges = [] } = useQuery("evidence_graph", { id }).data ?? {};
  const above = new Set(edges.filter(({ from }) => from === id).map(({ to }) => to));
  const records = nodes.filter((node) => above.has(node.id)).map((node) => ({ ...node, text: node.label }));
  return htm`<${Records} title=${evidenceWords.bears} records=${records} />`;
}
