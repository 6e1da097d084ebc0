import type { Result } from "../../data/api.ts";
import { useQuery } from "../../data/query.ts";
import { nodeHref } from "../../shell/records.ts";
import { Diff } from "../../ui/diff.ts";
import { htm, type View } from "../../ui/html.ts";
import { listSection, Panel } from "../../ui/layout.ts";
import { notice } from "../../ui/notice.ts";
import { Row } from "../../ui/rows.ts";
import { loaded } from "../../ui/states.ts";
import { kindWords } from "../../words/common.ts";
import { findingCard } from "./findings.ts";
import type { GraphNode } from "./graph/model.ts";
import { recordRow } from "./grounds.ts";
import { evidenceWords } from "./words.ts";

/** A file (`file:PATH`) or a function (`function:PATH#NAME`): how it changed, and what an edit of it touches. */
export function InputPanel({ id, nodes, back }: { id: string; nodes: GraphNode[]; back: string }): View {
  const [, path = id.slice("file:".length), unit] = /^function:(.*?)#([^/]*)$/.exec(id) ?? [];
  const reason = nodes.find((node) => node.cause && (unit ? node.id === id : node.path === path))?.reasons[0];
  const diff = useQuery("why", reason && { id: reason.origin }).data?.diffs.find((diff) => diff.path === path);
  const findings = useQuery("findings", {}).data?.findings.filter((finding) => finding.path === path) ?? [];
  return htm`
    <${Panel} kind=${unit ? kindWords.function : kindWords.file} id=${path} back=${back}>
      <div class="stack">
        <h2 class="record-title">${unit ?? path}</h2>
        ${reason && notice("bad", reason.cause)}
        ${diff && htm`<${Diff} patch=${diff.diff} />`}
      </div>
      ${listSection(evidenceWords.review, findings, (found) => findingCard({ ...found, claims: [] }), { cards: true })}
      ${loaded(useQuery("impact", { file: path, function: unit, builtin: true }), impactSections)}
    <//>
  `;
}

function impactSections({ claims, records, runs, callers, importers }: Result<"impact">): View {
  const source = (path: string, name: string | undefined, line?: number) => {
    const place = name && !name.startsWith("(")
      ? { href: nodeHref(`function:${path}#${name}`), icon: "function", title: name, aside: `${path}:${line}` }
      : { href: nodeHref(`file:${path}`), icon: "file", title: path };
    return htm`<${Row} class="compact" ...${place} />`;
  };
  return [
    listSection(evidenceWords.wouldBreak, claims, (claim) => recordRow({ ...claim, kind: "claim" })),
    listSection(evidenceWords.dependents, records, recordRow),
    listSection(evidenceWords.usedBy, runs, ({ id, command }) => recordRow({ kind: "run", id, text: command })),
    listSection(evidenceWords.callers, callers, ({ path, name, line }) => source(path, name, line)),
    listSection(evidenceWords.importers, importers, ({ path }) => source(path, undefined)),
  ];
}
