import { useQuery } from "../../data/query.ts";
import { htm, type View } from "../../ui/html.ts";
import { Icon } from "../../ui/icon.ts";
import { Panel, Section } from "../../ui/layout.ts";
import { Row, someRows } from "../../ui/rows.ts";
import { loaded } from "../../ui/states.ts";
import { kindWords } from "../../words/common.ts";
import { Findings } from "./findings.ts";
import { nodeHref } from "./graph/graph.ts";
import type { GraphNode } from "./graph/model.ts";
import { Breakage, Records } from "./grounds.ts";
import { evidenceWords } from "./words.ts";

/** A file (`file:PATH`) or a function (`function:PATH#NAME`): how it changed, and what an edit of it touches. */
export function InputPanel({ id, nodes, back }: { id: string; nodes: GraphNode[]; back: string }): View {
  const [, path = id.slice("file:".length), unit] = /^function:(.*?)#([^/]*)$/.exec(id) ?? [];
  const reason = nodes.find((node) => node.cause && (unit ? node.id === id : node.path === path))?.reasons[0];
  const why = useQuery("why", reason && { id: reason.origin }).data;
  const impact = useQuery("impact", { file: path, function: unit, builtin: true });
  const findings = useQuery("findings", {}).data?.findings.filter((finding) => finding.path === path) ?? [];
  const here = <T extends { path: string | null }>(items: T[]) => items.filter((item) => item.path === path);
  return htm`<${Panel} kind=${unit ? kindWords.function : kindWords.file} id=${path} back=${back}>
    <h2 class="record-title">${unit ?? path}</h2>
    ${why && htm`<${Breakage} why=${{ ...why, reasons: here(why.reasons), diffs: here(why.diffs) }} />`}
    ${findings.length > 0 && htm`<${Section} title=${evidenceWords.review}><${Findings} findings=${findings} /><//>`}
    ${
    loaded(impact, ({ claims, records, runs, callers }) =>
      htm`
      <${Records} title=${evidenceWords.wouldBreak} records=${claims.map((claim) => ({ ...claim, kind: "claim" }))} />
      <${Records} title=${evidenceWords.bears} records=${records} />
      <${Records} title=${evidenceWords.usedBy} records=${
        runs.map(({ id, command }) => ({ id, kind: "run", text: command }))
      } />
      ${
        callers.length > 0 && htm`<${Section} title=${evidenceWords.callers} count=${callers.length}>
        ${
          someRows(callers, ({ path, name, line }) =>
            htm`<${Row} class="compact" href=${
              nodeHref(name.startsWith("(") ? `file:${path}` : `function:${path}#${name}`)
            } lead=${htm`<${Icon} name="function" tone="neutral" />`} title=${htm`${name}<span class="muted">${path}:${line}</span>`} />`)
        }
      <//>`
      }
    `)
  }
  <//>`;
}
