import { counted, phrases } from "../../words/language.ts";

export const evidenceWords = phrases({
  graph: ["Graph", "图", "圖"],
  claims: ["Claims", "结论", "結論"],
  runs: ["Runs", "运行", "執行"],
  hypotheses: ["Hypotheses", "假设", "假說"],
  plan: ["Plan", "计划", "計畫"],
  review: ["Review", "审查", "審查"],
  tour: ["Tour", "导览", "導覽"],

  previousStep: ["Previous step", "上一步", "上一步"],
  nextStep: ["Next step", "下一步", "下一步"],
  noTour: ["No architecture tour", "没有架构导览", "沒有架構導覽"],
  noTourHint: [
    "Run Understand-Anything on this repository, and the tour in .ua/knowledge-graph.json shows here.",
    "对本仓库运行 Understand-Anything 后，.ua/knowledge-graph.json 中的导览会显示在这里。",
    "對本儲存庫執行 Understand-Anything 後，.ua/knowledge-graph.json 中的導覽會顯示在這裡。",
  ],

  graphLabel: [
    "Evidence graph. Arrow keys pan; plus and minus zoom.",
    "证据图。方向键平移，加减号缩放。",
    "證據圖。方向鍵平移，加減號縮放。",
  ],
  detail: ["Level of detail", "详细程度", "詳細程度"],

  recheck: ["Recheck", "待复查", "待複查"],
  zoomIn: ["Zoom in", "放大", "放大"],
  zoomOut: ["Zoom out", "缩小", "縮小"],
  fit: ["Fit to the window", "适应窗口", "符合視窗"],
  allHold: (
    total: number,
  ) => [
    total === 1 ? "The claim holds" : `All ${counted(total, "claim")} hold`,
    `${total} 条结论全部有效`,
    `${total} 項結論全部有效`,
  ],
  allHoldHint: [
    "Nothing that they rest on has changed.",
    "它们所依据的内容都没有变化。",
    "它們所依據的內容都沒有變動。",
  ],
  someStale: (
    stale: number,
    total: number,
  ) => [
    `${stale.toLocaleString("en")} of ${counted(total, "claim")} ${stale === 1 ? "is" : "are"} stale`,
    `${total} 条结论中有 ${stale} 条已失效`,
    `${total} 項結論中有 ${stale} 項已失效`,
  ],
  someUnverified: (
    count: number,
  ) => [
    `${counted(count, "claim")} cannot be verified here`,
    `${count} 条结论在此无法验证`,
    `${count} 項結論在此無法驗證`,
  ],
  someRecheck: (
    count: number,
  ) => [`${counted(count, "record")} to recheck`, `${count} 条记录需要复查`, `${count} 筆紀錄需要複查`],
  partial: (shown: number, total: number) => [
    `Showing ${shown} of ${counted(total, "node")}: broken chains first, then the newest`,
    `显示 ${total} 个节点中的 ${shown} 个：断裂的链优先，其次是最新的`,
    `顯示 ${total} 個節點中的 ${shown} 個：斷裂的鏈優先，其次是最新的`,
  ],
  showInGraph: ["Show in the graph", "在图中显示", "在圖中顯示"],

  succeeded: ["The run succeeded", "运行成功", "執行成功"],
  wholeFile: ["The whole file", "整个文件", "整個檔案"],
  acrossRuns: ["Across runs", "历次运行", "歷次執行"],
  whyBroken: ["Why it no longer holds", "为何不再成立", "為何不再成立"],
  whyUnverified: ["Why it cannot be verified", "为何无法验证", "為何無法驗證"],
  repair: ["Undo the change, or run it again:", "撤销该变更，或重新运行：", "復原該變更，或重新執行："],
  bears: ["Resting on it", "依赖它的记录", "依賴它的紀錄"],
  retract: ["Retract", "撤回", "撤回"],
  archive: ["Archive", "归档", "封存"],
  archiveHint: [
    "The claim is kept as true at its commit, and is no longer checked. This cannot be undone.",
    "该结论将按其提交时的状态保留，不再检查。此操作无法撤销。",
    "該結論將依其提交時的狀態保留，不再檢查。此操作無法復原。",
  ],
  retractHint: [
    "Whatever rests on this claim goes stale. This cannot be undone.",
    "依赖此结论的内容都将失效。此操作无法撤销。",
    "依賴此結論的內容都將失效。此操作無法復原。",
  ],
  reason: ["Reason", "原因", "原因"],

  exit: (code: number) => [`exit ${code}`, `退出码 ${code}`, `結束碼 ${code}`],
  duration: ["Duration", "耗时", "耗時"],
  folder: ["Folder", "目录", "資料夾"],
  commit: ["Commit", "提交", "提交"],
  observed: ["Observed by", "观测方式", "觀測方式"],
  log: ["End of its output", "输出结尾", "輸出結尾"],
  noLog: ["This clone has no output of this run.", "此克隆中没有这次运行的输出。", "此複本中沒有這次執行的輸出。"],
  inputs: ["Inputs", "输入", "輸入"],
  outputs: ["Outputs", "输出", "輸出"],
  callers: ["Callers", "调用方", "呼叫端"],
  importers: ["Imported by", "导入方", "匯入端"],
  wouldBreak: ["Claims that rest on it", "依赖它的结论", "依賴它的結論"],
  usedBy: ["Runs that used it", "用到它的运行", "用到它的執行"],

  noClaims: ["No claims yet", "还没有结论", "還沒有結論"],
  noClaimsHint: [
    "A claim cites a value that a recorded run wrote, and goes stale when the code or data behind it changes.",
    "结论引用某次已记录运行写出的数值；其背后的代码或数据一旦变化，结论即失效。",
    "結論引用某次已記錄執行寫出的數值；其背後的程式碼或資料一旦變動，結論即失效。",
  ],
  noRuns: ["No runs yet", "还没有运行记录", "還沒有執行紀錄"],
  noRunsHint: [
    "Put cockpit run before any command, and it records the code that ran and the files it read and wrote.",
    "在任意命令前加上 cockpit run，即可记录执行过的代码以及读写的文件。",
    "在任何指令前加上 cockpit run，即可記錄執行過的程式碼以及讀寫的檔案。",
  ],
  premises: ["Premises", "前提", "前提"],
  risk: (level: string) => [`${level} risk`, `${level}风险`, `${level}風險`],
  neededFor: (what: string) => [`Used by ${what}`, `用于 ${what}`, `用於 ${what}`],
  verify: ["It holds", "确认成立", "確認成立"],
  reject: ["Reject", "否决", "否決"],
  lostEvidence: (
    was: string,
  ) => [
    `It was ${was}, but its evidence no longer holds.`,
    `此前${was}，但其证据已不再成立。`,
    `先前${was}，但其證據已不再成立。`,
  ],
  noHypotheses: ["No hypotheses or premises yet", "还没有假设或前提", "還沒有假說或前提"],
  noHypothesesHint: [
    "Only a valid claim settles a hypothesis. A premise is an untested assumption that claims lean on.",
    "只有有效的结论才能证实或证伪假设。前提是结论所依赖的、尚未检验的假定。",
    "只有有效的結論才能證實或推翻假說。前提是結論所依賴的、尚未檢驗的假定。",
  ],
  approval: ["Approval", "批准", "核准"],
  requires: (what: string) => [`Requires: ${what}`, `要求：${what}`, `要求：${what}`],
  stillNeeds: (what: string) => [`Still needs ${what}`, `仍需要：${what}`, `仍需要：${what}`],
  approvedBy: (name: string) => [`Approved by ${name}`, `由 ${name} 批准`, `由 ${name} 核准`],
  approve: ["Approve and close", "批准并结束", "核准並結束"],
  closeStage: ["Close the stage", "结束此阶段", "結束此階段"],
  noPlan: ["No plan yet", "还没有计划", "還沒有計畫"],
  noPlanHint: [
    "A plan puts tasks in stages. A stage can require a run, a claim, a report or your approval before it closes.",
    "计划把任务分成若干阶段。阶段结束前可以要求一次运行、一条结论、一份汇报或你的批准。",
    "計畫把任務分成若干階段。階段結束前可以要求一次執行、一項結論、一份回報或你的核准。",
  ],
  noFindings: ["No findings", "没有发现问题", "沒有發現問題"],
  noFindingsHint: [
    "Changed lines are checked for loosened graders, test data in training, unseeded randomness and swallowed errors.",
    "会检查改动的代码行：放宽的评分器、混入训练的测试数据、未设种子的随机数，以及被吞掉的错误。",
    "會檢查變更的程式碼：放寬的評分器、混入訓練的測試資料、未設種子的亂數，以及被吞掉的錯誤。",
  ],
  bearsOn: ["Bears on", "涉及", "涉及"],
});

export const detailWords = phrases({
  claims: ["Claims only", "仅结论", "僅結論"],
  runs: ["With runs", "含运行", "含執行"],
  code: ["With code", "含代码", "含程式碼"],
});
