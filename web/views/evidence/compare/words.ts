import { counted, phrases } from "../../../words/language.ts";

export const compareWords = phrases({
  script: ["Script", "脚本", "指令碼"],
  groupBy: ["Group by", "分组依据", "分組依據"],
  groups: ["Groups", "分组", "分組"],
  rows: ["Rows of the table", "表格的行", "表格的列"],
  rowCount: (rows: number, stale: number) => [
    counted(rows, "row") + (stale > 0 ? `, ${stale.toLocaleString("en")} stale` : ""),
    `${rows} 行${stale > 0 ? `，${stale} 行已失效` : ""}`,
    `${rows} 列${stale > 0 ? `，${stale} 列已失效` : ""}`,
  ],
  staleCount: (count: number) => [`${count} stale`, `${count} 个已失效`, `${count} 個已失效`],
  leftOut: ["Left out", "未计入", "未計入"],
  replaced: ["With replaced", "含被取代的", "含被取代的"],
  replacedHint: [
    "Also show the runs that a later one with the same settings has replaced",
    "同时显示被设置相同的后续运行取代的运行",
    "同時顯示被設定相同的後續執行取代的執行",
  ],
  conditions: ["Conditions", "条件", "條件"],
  conditionsHint: [
    "Such as lr=0.1, model!=svm, acc>0.9 or status=valid. Press Enter to apply them.",
    "例如 lr=0.1、model!=svm、acc>0.9 或 status=valid。按 Enter 应用。",
    "例如 lr=0.1、model!=svm、acc>0.9 或 status=valid。按 Enter 套用。",
  ],
  startOver: ["Clear the choices", "清除所选项", "清除所選項目"],
  noRowsHint: [
    "No passing run of this script meets the conditions.",
    "此脚本没有符合条件的成功运行。",
    "此指令碼沒有符合條件的成功執行。",
  ],
  noSweep: ["Nothing to compare yet", "还没有可比较的运行", "還沒有可比較的執行"],
  noSweepHint: [
    "Run a script with several settings, and its numbers show here as a table and a plot.",
    "用不同的设置运行同一个脚本，它的数值就会以表格和图表显示在这里。",
    "用不同的設定執行同一個指令碼，它的數值就會以表格和圖表顯示在這裡。",
  ],

  plot: ["Plot", "图表", "圖表"],
  plotOf: (y: string, x: string) => [`${y} against ${x}`, `${y} 随 ${x} 的变化`, `${y} 隨 ${x} 的變化`],
  against: ["against", "对", "對"],
  x: ["Horizontal axis", "横轴", "橫軸"],
  y: ["Vertical axis", "纵轴", "縱軸"],
  logarithmic: (
    name: string,
  ) => [`Log scale for ${name}`, `${name} 使用对数（log）刻度`, `${name} 使用對數（log）刻度`],
  notPlotted: (count: number) => [
    `${counted(count, "row")} without a point`,
    `${count} 行没有对应的点`,
    `${count} 列沒有對應的點`,
  ],
  noPoints: ["No run has both of these.", "没有运行同时具有这两项。", "沒有執行同時具有這兩項。"],
});
