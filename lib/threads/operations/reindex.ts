import { plural } from "../../base/text.ts";
import { COMPAT_INDEX_HEADING } from "../../compat/names.ts";
import { defineOperation } from "../../core/operation.ts";
import { escapeMarkup } from "../../markdown/literal.ts";
import { isClosed } from "../format/thread.ts";
import { readThreadFile, surveyFolder } from "../storage/folder.ts";
import { openHome } from "../storage/open_home.ts";
import { idsOf } from "../storage/outline.ts";
import type { ThreadFile } from "../storage/thread_file.ts";
import { latestFirst } from "../summary.ts";

const HEADING = "# Thread index";
// Ours, or the one that Watercooler wrote. Any other file of that name is someone's work.
const IS_INDEX = new RegExp(`^\\s*((${HEADING}|${COMPAT_INDEX_HEADING})\\s|$)`);

export const reindex = defineOperation({
  name: "reindex",
  summary: "Write a table of all threads to index.md in their folder",
  effect: "write",
  input: {},
  cli: { example: "cockpit reindex" },
  mcp: { tool: "cockpit_reindex", set: "all" },
  async run(_input, session) {
    const { folder, cache } = await openHome(session.workspace);
    return session.write((transaction) => {
      const { files } = surveyFolder(folder, cache);
      const taken = !IS_INDEX.test(readThreadFile(`${folder}/index.md`)?.text ?? "");
      const path = `${folder}/${taken ? "_index.md" : "index.md"}`;
      const index = renderIndex(files);
      transaction.replace(path, index);
      return { path, count: files.length, index };
    });
  },
  render: ({ path, count }) => `Listed ${plural(count, "thread")} in ${path}`,
});

function renderIndex(files: ThreadFile[]): string {
  const rows = files.toSorted(openThenLatest).map(renderRow);
  return [
    HEADING,
    "",
    "Written by `cockpit reindex`, which replaces this file.",
    "",
    "| Thread | Status | Ball | Updated | Entries | Last entry |",
    "|---|---|---|---|---|---|",
    ...rows,
    "",
  ].join("\n");
}

function openThenLatest({ outline: a }: ThreadFile, { outline: b }: ThreadFile): number {
  return Number(isClosed(a.status)) - Number(isClosed(b.status)) || latestFirst(a, b);
}

function renderRow({ topic, name, outline }: ThreadFile): string {
  const { status, ball, updated, last_entry } = outline;
  const link = `[${escapeMarkup(topic)}](<${encodeURIComponent(name)}>)`;
  const cells = [status, ball, updated, String(idsOf(outline).length), last_entry?.title ?? ""];
  return `| ${link} | ${cells.map(escapeMarkup).join(" | ")} |`;
}
