import { change } from "../../data/change.ts";
import { useQuery } from "../../data/query.ts";
import { formDialog, waitingDialog } from "../../ui/form.ts";
import type { View } from "../../ui/html.ts";
import { showToast } from "../../ui/toasts.ts";
import { words } from "../../words/common.ts";
import { decisionWords } from "../decisions/words.ts";
import { nowWords } from "./words.ts";

const OWNERS = [
  "Cursor",
  "Claude Code",
  "Codex",
  "Windsurf",
  "ChatGPT",
  "DeepSeek",
  "GitHub Copilot",
  "Cline",
  "Trae",
  "豆包",
  "Aider",
  "System",
];

export function MilestoneDialog(): View {
  const { data: board, error } = useQuery("board", {});
  if (!board) return waitingDialog(nowWords.editMilestone, error);
  const { milestone } = board;
  return formDialog(nowWords.editMilestone, {
    name: "milestone",
    fields: { title: { label: words.title, required: true }, owner: { label: nowWords.owner, suggestions: OWNERS } },
    saved: { title: milestone.title, owner: milestone.active_agent },
    action: words.save,
    submit: ({ title, owner }, base) =>
      // An owner that was not touched here must not replace one that is being saved elsewhere.
      change("milestone", { title, owner: owner === base.owner ? undefined : owner, was: base.title }),
  });
}

export function BlockerDialog(): View {
  return formDialog(nowWords.addBlocker, {
    name: "blocker",
    fields: { text: { label: nowWords.blocker, placeholder: nowWords.blockerHint, required: true } },
    saved: { text: "" },
    action: nowWords.addBlocker,
    submit: (values) => change("blocker add", values),
  });
}

export function HandoverDialog(): View {
  const { data: board, error } = useQuery("board", {});
  const held = useQuery("status", {}).data?.my_tasks ?? [];
  if (!board) return waitingDialog(nowWords.editHandover, error);
  const options = [{ value: "keep", label: nowWords.keepTasks }, { value: "free", label: nowWords.freeTasks }];
  return formDialog(nowWords.editHandover, {
    name: "handover",
    fields: {
      note: { label: nowWords.note, placeholder: words.markdown, rows: 8, required: true },
      author: { label: nowWords.author, placeholder: decisionWords.you, suggestions: OWNERS, half: true },
      ...held.length > 0 && { tasks: { label: nowWords.yourTasks(held.length), options, half: true } },
    },
    saved: { note: board.handover?.body ?? "", author: "", tasks: "keep" },
    action: words.save,
    async submit({ note, author, tasks }, base) {
      const keep_tasks = tasks === "keep" || held.length === 0;
      const left = await change("handover", { note, author: author.trim() || undefined, keep_tasks, was: base.note });
      if (left.held_tasks?.length) showToast({ text: nowWords.freed(left.held_tasks.map(({ text }) => text)) });
    },
  });
}
