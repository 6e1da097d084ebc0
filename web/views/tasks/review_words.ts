import { phrases } from "../../words/language.ts";

export const reviewWords = phrases({
  checks: ["Checks when it was finished", "完成时的检查", "完成時的檢查"],
  unexercised: ["Changed, but run by no passing check", "已更改，但未被通过的检查执行", "已變更，但未被通過的檢查執行"],
  unobserved: ["Changed, and not known to have run", "已更改，无法得知是否执行过", "已變更，無法得知是否執行過"],
  changedTests: ["Tests changed", "更改过的测试", "變更過的測試"],
  changedConfig: ["Check settings changed", "更改过的检查配置", "變更過的檢查設定"],
  droppedChecks: ["Checks removed or replaced", "被移除或替换的检查", "被移除或取代的檢查"],
  removedCriteria: ["Criteria removed or reworded", "被移除或改写的验收标准", "被移除或改寫的驗收標準"],
  overruled: ["Finished although not every check passed", "完成时并非所有检查都通过", "完成時並非所有檢查都通過"],
  noProof: ["No proof", "没有证明", "沒有證明"],
  noProofHint: [
    "No check, run or claim was recorded when it was finished.",
    "完成时没有记录任何检查、运行或结论。",
    "完成時沒有記錄任何檢查、執行或結論。",
  ],
  unmerged: ["Its code is not here yet", "其代码尚未合并到此处", "其程式碼尚未合併到此處"],
  unmergedHint: (branch: string) => [
    `It was finished on ${branch}. Any proof is judged here once that is merged.`,
    `它是在 ${branch} 上完成的。合并后才会在此处评判其证明。`,
    `它是在 ${branch} 上完成的。合併後才會在此處評判其證明。`,
  ],
});

/** In the past tense, since the code may have changed since. */
export const checkStateWords = phrases({
  passing: ["Passed", "已通过", "已通過"],
  failing: ["Failed", "未通过", "未通過"],
  outdated: ["Outdated", "已过时", "已過時"],
  never: ["Never run", "从未运行", "從未執行"],
});
