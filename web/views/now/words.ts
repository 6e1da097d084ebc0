import { counted, phrases } from "../../words/language.ts";

export const nowWords = phrases({
  decisions: ["Decisions to make", "待你决定", "待你決定"],
  stale: ["Stale claims", "失效的结论", "失效的結論"],
  unreported: ["Unreported changes", "未汇报的更改", "未回報的變更"],
  turns: ["Your turn in threads", "轮到你的讨论", "輪到你的討論串"],
  calm: ["Nothing needs you right now", "目前没有需要你处理的事", "目前沒有需要你處理的事"],
  calmHint: [
    "Questions from agents, claims that go stale and changes that nobody reported appear here as they happen.",
    "智能体的提问、失效的结论和无人汇报的更改，一发生就会显示在这里。",
    "代理的提問、失效的結論和無人回報的變更，一發生就會顯示在這裡。",
  ],
  doubts: ["Worth a look", "值得一看", "值得一看"],
  upNext: ["Ready to start", "可以开始", "可以開始"],
  damaged: ["The ledger is damaged", "账本已损坏", "帳本已損毀"],
  notJoined: ["This clone has not joined the shared board", "此克隆尚未加入共享看板", "此複本尚未加入共用看板"],
  lost: ["Records were lost", "有记录丢失", "有紀錄遺失"],
  showChain: ["Show the chain", "查看证据链", "檢視證據鏈"],
  broke: (count: number) => [`Broke ${counted(count, "claim")}`, `使 ${count} 条结论失效`, `使 ${count} 項結論失效`],
  noDiff: [
    "There is no diff: the file is binary, large or secret, or its old text is gone.",
    "没有差异可显示：文件是二进制、过大或含机密，或旧内容已不存在。",
    "沒有差異可顯示：檔案是二進位、過大或含機密，或舊內容已不存在。",
  ],
  report: ["Report", "汇报", "回報"],
  reportAll: ["Report all", "全部汇报", "全部回報"],
  reportChanges: ["Report changes", "汇报更改", "回報變更"],
  whatIsReported: ["The changes to report", "要汇报的更改", "要回報的變更"],
  changedAgain: [
    "The files changed again after you opened this. The diff above is the new one.",
    "你打开后文件又有更改。上方已是新的差异。",
    "你開啟後檔案又有變更。上方已是新的差異。",
  ],
  covers: (
    count: number,
    names: string,
  ) => [
    `Covers ${counted(count, "file")}: ${names}`,
    `包含 ${count} 个文件：${names}`,
    `包含 ${count} 個檔案：${names}`,
  ],
  changedMeanwhile: ["changed again", "又有更改", "又有變更"],
  includeNew: ["Include the new changes", "包含新的更改", "納入新的變更"],
  nothingLeft: [
    "Nothing is left to report: it was reported or undone meanwhile.",
    "已无可汇报的内容：更改已被汇报或撤销。",
    "已無可回報的內容：變更已被回報或復原。",
  ],
  notShown: (
    count: number,
  ) => [
    `The report also covers ${counted(count, "more file")}, not shown here.`,
    `汇报还包含另外 ${count} 个未在此显示的文件。`,
    `回報還包含另外 ${count} 個未在此顯示的檔案。`,
  ],
  summary: ["What changed", "改了什么", "改了什麼"],
  why: ["Why", "为什么", "為什麼"],

  milestone: ["Milestone", "里程碑", "里程碑"],
  editMilestone: ["Edit the milestone", "编辑里程碑", "編輯里程碑"],
  noMilestone: [
    "Set a milestone, so that every agent knows the goal",
    "设置里程碑，让每个智能体都知道目标",
    "設定里程碑，讓每個代理都知道目標",
  ],
  owner: ["Owner", "负责人", "負責人"],
  progress: (
    done: number,
    total: number,
  ) => [
    `${done.toLocaleString("en")} of ${counted(total, "task")} done`,
    `已完成 ${done} / ${total} 个任务`,
    `已完成 ${done} / ${total} 個任務`,
  ],
  blockers: ["Blockers", "阻塞项", "阻礙事項"],
  addBlocker: ["Add a blocker", "添加阻塞项", "新增阻礙事項"],
  blocker: ["What is in the way", "遇到了什么阻碍", "遇到了什麼阻礙"],
  blockerHint: ["A task whose id it names is held back", "其中提到的任务 ID 会被暂缓", "其中提到的任務 ID 會被暫緩"],
  clearBlocker: ["Clear this blocker", "清除此阻塞项", "清除此阻礙事項"],
  cleared: (text: string) => [`Cleared “${text}”`, `已清除“${text}”`, `已清除「${text}」`],
  handover: ["Handover", "交接", "交接"],
  editHandover: ["Edit the handover", "编辑交接便签", "編輯交接便箋"],
  noHandover: ["Leave a note for whoever comes next", "给下一位接手者留个便签", "給下一位接手者留個便箋"],
  note: ["What was done, and what comes next", "做了什么，下一步是什么", "做了什麼，下一步是什麼"],
  yourTasks: (
    count: number,
  ) => [`You hold ${counted(count, "task")}`, `你持有 ${count} 个任务`, `你持有 ${count} 個任務`],
  keepTasks: ["Keep holding", "继续持有", "繼續持有"],
  freeTasks: ["Free for others", "释放给他人", "釋出給他人"],
  freed: (
    titles: string[],
  ) => [`Free again: ${titles.join("; ")}`, `已释放：${titles.join("；")}`, `已釋出：${titles.join("；")}`],
  author: ["Author", "作者", "作者"],
  project: ["Project", "项目", "專案"],
  stack: ["Stack", "技术栈", "技術堆疊"],
  run: ["Run", "启动", "啟動"],
  test: ["Test", "测试", "測試"],

  agents: ["Agents", "智能体", "代理"],
  thisMachine: ["This machine", "本机", "本機"],
  otherMachine: ["Another machine", "另一台机器", "另一台機器"],
  machineOf: (login: string) => [`${login}’s machine`, `${login} 的机器`, `${login} 的機器`],
  holdingNothing: ["Holding no task", "未持有任务", "未持有任務"],
  thisWorktree: ["this worktree", "此工作树", "此工作樹"],
  unmerged: (
    paths: string[],
  ) => [`Unmerged: ${paths.join(", ")}`, `未合并：${paths.join("、")}`, `未合併：${paths.join("、")}`],
  collisions: (
    count: number,
  ) => [`Overlap in ${counted(count, "file")}`, `${count} 个文件的更改有重叠`, `${count} 個檔案的變更有重疊`],
  waitsForYou: ["Waits for your answer", "等待你的答复", "等待你的答覆"],
  noAgents: [
    "No agent has worked here yet. Connect your clients with:",
    "还没有智能体在这里工作过。用下面的命令连接你的客户端：",
    "還沒有代理在這裡工作過。用下面的指令連接你的用戶端：",
  ],
  runs: (count: number) => [counted(count, "run"), `${count} 次运行`, `${count} 次執行`],
  claims: (count: number) => [counted(count, "claim"), `${count} 条结论`, `${count} 項結論`],
  reports: (count: number) => [counted(count, "report"), `${count} 份汇报`, `${count} 份回報`],
  refusals: (count: number) => [counted(count, "refusal"), `${count} 次被拒`, `${count} 次遭拒`],
  reportRate: (percent: number) => [`${percent}% reported`, `汇报率 ${percent}%`, `回報率 ${percent}%`],
});

export const checkWords = phrases({
  checks: ["Checks", "检查", "檢查"],
  tally: (
    passing: number,
    all: number,
  ) => [`${passing} of ${all} passing`, `${passing} / ${all} 项通过`, `${passing} / ${all} 項通過`],
  passing: ["Passing", "通过", "通過"],
  failing: ["Failing", "未通过", "未通過"],
  flaky: ["Flaky", "不稳定", "不穩定"],
  outdated: ["Outdated", "已过期", "已過期"],
  never: ["Never run", "从未运行", "從未執行"],
  running: ["Running", "运行中", "執行中"],
  openRun: ["Open the run", "打开运行记录", "開啟執行紀錄"],
  showLog: ["Show the log", "显示日志", "顯示日誌"],
  hideLog: ["Hide the log", "隐藏日志", "隱藏日誌"],
  logOf: (name: string) => [`The end of the log of ${name}`, `${name} 的日志末尾`, `${name} 的日誌結尾`],
  noLog: [
    "It printed nothing, or its log is not in this worktree.",
    "它没有输出，或日志不在此工作树中。",
    "它沒有輸出，或日誌不在此工作樹中。",
  ],
  ranElsewhere: [
    "It ran in another worktree, which has its log.",
    "它在另一个工作树中运行，日志在那里。",
    "它在另一個工作樹中執行，日誌在那裡。",
  ],
});

export const syncWords = phrases({
  sharing: ["Sharing", "共享", "共用"],
  notPushed: (
    count: number,
  ) => [
    `${counted(count, "write")} saved here, but not pushed`,
    `${count} 项写入已保存在本地，但尚未推送`,
    `${count} 項寫入已儲存在本機，但尚未推送`,
  ],
  notSyncing: [
    "Not in sync: others’ work may be missing here",
    "未同步：这里可能缺少他人的工作",
    "未同步：這裡可能缺少他人的工作",
  ],
  allPushed: ["Everything is pushed", "已全部推送", "已全部推送"],
  failedAgain: ["The sync failed again", "同步再次失败", "同步再次失敗"],
  syncNow: ["Sync now", "立即同步", "立即同步"],
  board: ["Board", "看板", "看板"],
  threads: ["Threads", "讨论", "討論串"],
  never: ["never synced", "从未同步", "從未同步"],
});

export const notifyWords = phrases({
  notifications: ["Notifications", "通知", "通知"],
  switchOn: ["Notify me", "通知我", "通知我"],
  switchOff: ["Stop notifying me", "停止通知", "停止通知"],
  on: ["Notifications are on", "通知已开启", "通知已開啟"],
  onHint: [
    "You hear of questions, stages to approve and your turn in threads, while a tab is open.",
    "只要有标签页开着，有提问、待批准的阶段或轮到你的讨论时就会通知你。",
    "只要有分頁開著，有提問、待核准的階段或輪到你的討論串時就會通知你。",
  ],
  denied: [
    "The browser does not allow notifications from this page",
    "浏览器不允许此页面发送通知",
    "瀏覽器不允許此頁面傳送通知",
  ],
  deniedHint: [
    "Allow them in the site’s settings, beside the address.",
    "请在地址栏旁的网站设置中允许通知。",
    "請在網址列旁的網站設定中允許通知。",
  ],
  unsupported: [
    "This browser cannot show notifications from a page",
    "此浏览器无法显示网页通知",
    "此瀏覽器無法顯示網頁通知",
  ],
  question: (asker: string) => [`${asker} asks you`, `${asker} 向你提问`, `${asker} 向你提問`],
  stage: ["A stage waits for your approval", "有阶段等待你批准", "有階段等待你核准"],
  turn: (topic: string) => [`Your turn in ${topic}`, `${topic} 轮到你了`, `${topic} 輪到你了`],
  several: (count: number) => [`${count} things wait for you`, `有 ${count} 件事等你处理`, `有 ${count} 件事等你處理`],
});
