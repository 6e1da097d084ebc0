import { phrases } from "../../words/language.ts";

export const timelineWords = phrases({
  events: ["Events", "事件", "事件"],
  replay: ["Replay", "回放", "重播"],
  replayFromHere: ["Replay from here", "从这里回放", "從這裡重播"],
  openRecord: ["Open its record", "打开相关记录", "開啟相關紀錄"],
  kind: ["Kind", "类型", "類型"],
  allKinds: ["All kinds", "全部类型", "全部類型"],
  breaks: ["Breaks and repairs", "失效与恢复", "失效與恢復"],
  markRead: ["Mark as read", "标为已读", "標為已讀"],
  refusals: ["Refusals", "被拒绝的调用", "遭拒的呼叫"],

  actor: ["Actor", "操作者", "操作者"],
  everyone: ["Everyone", "所有人", "所有人"],
  period: ["Period", "时间范围", "時間範圍"],
  anyTime: ["Any time", "任何时间", "任何時間"],
  hour: ["Last hour", "最近一小时", "最近一小時"],
  day: ["Last 24 hours", "最近 24 小时", "最近 24 小時"],
  week: ["Last 7 days", "最近 7 天", "最近 7 天"],
  through: ["Through", "途径", "途徑"],
  data: ["As recorded", "原始记录", "原始紀錄"],

  board: ["Board", "看板", "看板"],
  show: ["Show", "显示", "顯示"],
  place: ["Place in history", "历史位置", "歷史位置"],
  play: ["Play", "播放", "播放"],
  pause: ["Pause", "暂停", "暫停"],
  earlier: ["Previous event", "上一个事件", "上一個事件"],
  later: ["Next event", "下一个事件", "下一個事件"],
  speed: ["Speed", "速度", "速度"],
  present: [
    "The present. Drag the slider to go back.",
    "当前状态。拖动滑块可回到过去。",
    "目前狀態。拖曳滑桿可回到過去。",
  ],
  none: ["Nothing has happened yet", "还没有任何事件", "還沒有任何事件"],
  noneHint: [
    "Every write and every refusal, by an agent or a person, is recorded here and can be replayed.",
    "智能体或人的每次写入、每次被拒都会记录在这里，并可回放。",
    "代理或人的每次寫入、每次遭拒都會記錄在這裡，並可重播。",
  ],
});
