import { phrases } from "../../words/language.ts";

export const threadWords = phrases({
  start: ["New thread", "新建讨论", "新增討論串"],
  topic: ["Topic", "主题", "主題"],
  message: ["Message", "内容", "內容"],
  type: ["Type", "类型", "類型"],
  titleHint: ["Title (the first line, if left empty)", "标题（留空则取第一行）", "標題（留空則取第一行）"],
  replyHint: ["Write a reply in Markdown", "用 Markdown 写回复", "用 Markdown 撰寫回覆"],
  say: ["Say and pass the turn", "发言并交出回合", "發言並交出回合"],
  ack: ["Acknowledge", "确认收到", "確認收到"],
  handOff: ["Hand off", "移交", "移交"],
  to: ["To", "交给", "交給"],
  toHint: ["Whoever spoke last", "上一位发言者", "上一位發言者"],
  note: ["Note", "备注", "備註"],
  yourTurn: ["Your turn", "轮到你了", "輪到你了"],
  turnOf: (name: string) => [`${name}’s turn`, `轮到 ${name}`, `輪到 ${name}`],
  unread: (count: number) => [`${count} unread`, `${count} 条未读`, `${count} 則未讀`],
  new: ["New", "未读", "未讀"],
  notPushed: ["Not pushed", "未推送", "未推送"],
  older: (
    count: number,
  ) => [`Show earlier entries (${count})`, `显示更早的条目（${count}）`, `顯示較早的留言（${count}）`],
  syncFailed: [
    "This copy may be behind: the last sync failed",
    "此副本可能已落后：上次同步失败",
    "此副本可能已落後：上次同步失敗",
  ],
  makeAdr: ["Make an ADR", "转为 ADR", "轉為 ADR"],
  none: ["No threads yet", "还没有讨论", "還沒有討論串"],
  noneHint: [
    "A thread is a conversation between you and your agents, in which it is always someone's turn.",
    "讨论是你与智能体之间的对话，每一刻都明确轮到谁。",
    "討論串是你與代理之間的對話，每一刻都清楚輪到誰。",
  ],
});
