import { plural } from "../../base/text.ts";
import { COMPAT_INDEX_HEADING } from "../../compat/names.ts";
import { defineOperation } from "../../core/operation.ts";
import { escapeMarkup } from "../../markdown/literal.ts";
import { isClosed } from "../format/thread.ts";
import { readThreadFile, surveyFolder } from "../storage/folder.ts";
import { openHome } from "../storage/open_home.ts";
import { idsOf } from "../storage/outline.ts";
import type { ThreadFile } from "../storage/thread_file.ts";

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
  const rank = ({ outline }: ThreadFile) => `${isClosed(outline.status) ? 0 : 1}${outline.updated}`;
  const rows = files.toSorted((a, b) => Number(rank(b) > rank(a)) - Number(rank(b) < rank(a))).map((file) => {
    const { status, ball, updated, last_entry } = file.outline;
    const link = `[${escapeMarkup(file.topic)}](<${encodeURIComponent(file.name)}>)`;
    const cells = [status, ball, updated, String(idsOf(file.outline).length), last_entry?.title ?? ""].map(
      escapeMarkup,
    );
    return `| ${link} | ${cells.join(" | ")} |\n`;
  });
  return `${HEADING}\n\nWritten by \`cockpit reindex\`, which replaces this file.\n\n` +
    `| Thread | Status | Ball | Updated | Entries | Last entry |\n|---|---|---|---|---|---|\n${rows.join("")}`;
}
