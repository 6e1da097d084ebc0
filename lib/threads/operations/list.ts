import { clip, plural } from "../../base/text.ts";
import { defineOperation } from "../../core/operation.ts";
import { pullIfOld } from "../../sharing/sync/background.ts";
import { signature } from "../identity.ts";
import { speakerOf } from "../speaker.ts";
import { surveyFolder } from "../storage/folder.ts";
import { openHome } from "../storage/open_home.ts";
import { byUrgency, sectionOf, summarize, type ThreadSummary } from "../summary.ts";
import { renderSyncStatus, syncStatusOf } from "../sync/sync_status.ts";
import { threadsTarget } from "../sync/threads_target.ts";
import { boardMirrorOf, unpushedIds } from "../unpushed.ts";
import { ReadMarks } from "../unread.ts";
import { viewAll } from "../view.ts";
import { CALLER } from "./arguments.ts";
import * as field from "../../core/fields.ts";

export const listThreads = defineOperation({
  name: "threads",
  summary: "List threads: your turn first, then unread",
  effect: "read",
  input: { open_only: field.flag("True for open threads only, false for closed only"), ...CALLER },
  pages: ["threads"],
  cli: { example: "cockpit threads --open-only" },
  mcp: { tool: "cockpit_list_threads", set: "threads", explain: [], description: "Threads, your turn first" },
  async run({ open_only, agent_func, code_path }, session) {
    const home = await openHome(session.workspace, code_path);
    if (home.remote) await pullIfOld(session, threadsTarget(session.workspace, home.remote));
    const reader = await speakerOf(session, agent_func);
    const marks = new ReadMarks(session.workspace, reader);
    const { views, damaged } = viewAll(session, home);
    const sync = home.remote && syncStatusOf(home, home.remote);
    const mirror = boardMirrorOf(session, home);
    // Takes the outlines of the pushed copies from the cache, so that counting below opens no unchanged file.
    if (mirror) surveyFolder(mirror, home.cache);
    const threads = views
      .map((view) => ({ ...summarize(view, reader, marks), pending: unpushedIds(session, home, view.file).length }))
      .filter(({ closed }) => open_only === undefined || closed !== open_only)
      .sort(byUrgency);
    return {
      threads,
      total: threads.length,
      viewer: signature(reader.identity),
      folder: home.folder,
      damaged: damaged.map(({ name, error }) => ({ file: name, message: error.message, hint: error.hint })),
      sync,
    };
  },
  render({ threads, total, viewer, folder, damaged, sync }) {
    const sections = [...Map.groupBy(threads, sectionOf)]
      .map(([section, members]) => `## ${section}\n${members.map(renderSummary).join("\n")}`);
    return [
      total === 0 ? "No threads found. `say` starts one." : `# Threads (${total} total)`,
      ...sections,
      ...damaged.slice(0, 5).map(({ message, hint }) => `Not shown: ${message}. ${hint}`),
      ...sync ? [renderSyncStatus(sync)] : [],
      `You are: ${viewer} | Threads dir: ${folder}`,
    ].join("\n\n");
  },
});

function renderSummary(thread: ThreadSummary & { pending: number }): string {
  const { topic, last_entry, status, ball, updated, unread, unmerged, pending } = thread;
  const latest = last_entry ? ` - ${clip(last_entry.title, 100)}` : "";
  const facts = [
    `Status: ${status}`,
    `Ball: ${clip(ball, 100) || "nobody"}`,
    updated && `Updated: ${updated}`,
    unread && `${unread} unread`,
    unmerged && `${unmerged} unmerged`,
    pending && `${plural(pending, "entry", "entries")} not pushed`,
  ];
  return `- **${topic}**${latest}\n  ${facts.filter(Boolean).join(" | ")}`;
}
