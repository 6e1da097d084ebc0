import type { Result } from "../../data/api.ts";
import { useQuery } from "../../data/query.ts";
import { nodeHref } from "../../shell/records.ts";
import { htm, type View } from "../../ui/html.ts";
import { Panel } from "../../ui/layout.ts";
import { notice } from "../../ui/notice.ts";
import { loaded } from "../../ui/states.ts";
import { type Column, Table } from "../../ui/table.ts";
import { formatNumber } from "../../words/formats.ts";
import { evidenceWords, outputWords } from "./words.ts";

type Output = Result<"output">;

/** A wider table is drawn in part, since all its columns exist at once. */
const COLUMNS_MAX = 100;

/** One file as a run wrote it. Closing it leads back to the run. */
export function OutputPanel({ run, path, back }: { run: string; path: string; back: string }): View {
  const body = loaded(useQuery("output", { id: run, path }), ({ bytes, since, content }) =>
    htm`
      <div class="stack">
        <h2 class="record-title">${path}</h2>
        <div class="cluster small">
          <a class="link" href=${back}>${outputWords.writtenBy(run)}</a>
          <span class="muted grow">${outputWords.bytes(formatNumber(bytes))}</span>
          <a class="link" href=${nodeHref(`file:${path}`)}>${evidenceWords.dependents}</a>
        </div>
        ${since !== "unchanged" && notice("warn", outputWords[since])}
        ${contentView(path, content)}
        ${"cut" in content && content.cut && htm`<p class="muted small">${outputWords.cut}</p>`}
      </div>
    `);
  return htm`<${Panel} kind=${outputWords.output} id=${path} back=${back}>${body}<//>`;
}

function contentView(path: string, content: Output["content"]): View {
  switch (content.kind) {
    case "image":
      return htm`<img class="written-image" alt=${path} src="data:${content.type};base64,${content.base64}" />`;
    case "text":
      return htm`<pre class="output written" role="group" aria-label=${path} tabindex="0">${content.text}</pre>`;
    case "table":
      return tableView(path, content.rows);
    default:
      return htm`<p class="muted">${outputWords[content.kind]}</p>`;
  }
}

function tableView(path: string, [header = [], ...rows]: string[][]): View {
  const width = rows.reduce((widest, { length }) => Math.max(widest, length), header.length);
  const columns = Array.from({ length: Math.min(width, COLUMNS_MAX) }, (_, index): Column<string[]> => {
    return { key: String(index), label: header[index] ?? "", text: (cells) => cells[index] ?? "" };
  });
  return htm`
    <div class="card written"><${Table} label=${path} columns=${columns} rows=${rows} /></div>
    ${width > COLUMNS_MAX && htm`<p class="muted small">${outputWords.columnsCut(COLUMNS_MAX, width)}</p>`}
  `;
}
