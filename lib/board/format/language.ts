import { isAscii } from "../../base/text.ts";

export type Language = "en" | "zh";

export function languageOf(headings: string): Language {
  return !isAscii(headings) && /\p{Script=Han}/u.test(headings) ? "zh" : "en";
}

/** What cockpit writes into a file of each language. The Chinese labels are the ones that Context Cockpit reads. */
export const WORDS = {
  en: {
    colon: ": ",
    headings: { milestone: "Milestone", tasks: "Tasks", blockers: "Blockers", handover: "Handover" },
    none: "none",
    goal: "Goal",
    owner: "Owner",
    author: "Author",
    time: "Time",
    note: "Note",
    date: "Date",
    proposer: "Proposer",
    status: "Status",
    supersedes: "Supersedes",
    supersededBy: "Superseded by",
    evidence: "Evidence",
    context: "Context",
    decision: "Decision",
    consequence: "Consequences",
  },
  zh: {
    colon: "：",
    headings: {
      milestone: "当前里程碑",
      tasks: "任务清单 (Task Checklist)",
      blockers: "当前阻塞与风险 (Blockers)",
      handover: "上一个 Agent 的交接便签 (Handover Note)",
    },
    none: "无",
    goal: "当前阶段目标",
    owner: "当前负责人 (Active Agent)",
    author: "交接记录人",
    time: "交接时间",
    note: "本次产出与交接说明",
    date: "日期",
    proposer: "提议 Agent",
    status: "状态",
    supersedes: "取代",
    supersededBy: "已被取代，见",
    evidence: "依据",
    context: "背景",
    decision: "决策内容",
    consequence: "影响",
  },
} as const;

export type Label = Exclude<keyof typeof WORDS.en, "headings" | "colon">;

/** `**Label**: value`, without a bullet. */
export function labelled(language: Language, label: Label, value: string): string {
  return `**${WORDS[language][label]}**${WORDS[language].colon}${value}`.trimEnd();
}

/** `YYYY-MM-DD HH:MM` in local time, as people read it. */
export function localTime(timeMs: number): string {
  const time = new Date(timeMs);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}
