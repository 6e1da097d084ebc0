import { change } from "../../data/change.ts";
import { useQuery } from "../../data/query.ts";
import { formDialog } from "../../ui/form.ts";
import type { View } from "../../ui/html.ts";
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
  const milestone = useQuery("board", {}).data?.milestone;
  return milestone && formDialog(nowWords.editMilestone, {
    name: "milestone",
    fields: { title: { label: words.title, required: true }, owner: { label: nowWords.owner, suggestions: OWNERS } },
    saved: { title: milestone.title, owner: milestone.active_agent },
    action: words.save,
    submit: (values, base) => change("milestone", { ...values, was: base.title }),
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
  const board = useQuery("board", {}).data;
  return board && formDialog(nowWords.editHandover, {
    name: "handover",
    fields: {
      note: { label: nowWords.note, placeholder: words.markdown, rows: 8, required: true },
      author: { label: nowWords.author, placeholder: decisionWords.you, suggestions: OWNERS, half: true },
    },
    saved: { note: board.handover?.body ?? "", author: "" },
    action: words.save,
    submit: ({ note, author }, base) =>
      change("handover", { note, author: author.trim() || undefined, was: base.note }),
  });
}
