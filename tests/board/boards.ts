import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";

export const STATE = ".context/state.md";
export const DECISIONS = ".context/decisions.md";

/** A project with this state.md, and a caller in it. */
export function boardWith(state?: string | Uint8Array, files = {}) {
  const project = Project.create({ ...state === undefined ? {} : { [STATE]: state }, ...files });
  const call = callerIn(project);
  const tasks = async (input = {}) => (await call("task list", input)).tasks;
  return {
    project,
    call,
    tasks,
    texts: async (input = {}) => (await tasks(input)).map(({ text }) => text),
    add: async (text: string, input = {}) => (await call("task add", { text, ...input })).task_id,
    idOf: async (text: string) => (await tasks()).find((task) => task.text === text).id,
    state: () => project.read(STATE),
    [Symbol.dispose]: () => project[Symbol.dispose](),
  };
}

/** A board laid out as Context Cockpit writes one. */
export const CHINESE_BOARD = {
  [STATE]: `# 项目当前工作看板 (Dynamic State)

## 1. 当前里程碑
- **当前阶段目标**：发布第一版
- **当前负责人 (Active Agent)**：System

## 2. 任务清单 (Task Checklist)
- [x] 搭建仓库
- [ ] 编写导入器
- [ ] Write the exporter <!-- id:task-0a1b2c3d -->

## 3. 当前阻塞与风险 (Blockers)
- 无

---

## 4. 上一个 Agent 的交接便签 (Handover Note)
> **交接记录人**：Claude Code
> **交接时间**：2026-12-01 09:30
> **本次产出与交接说明**：
> 仓库已搭好。
>${" "}
> - Timeout: 60 s
`,
  [DECISIONS]: `# 架构决策记录 (Architecture Decision Records - ADR)

---

### [ADR-001] 使用 CSV
- **日期**：2026-12-01
- **提议 Agent**：System
- **背景**：第一行
第二行
- **决策内容**：1. 读取
2. 写出
- **影响**：use ### x
`,
  ".context/system.md": `# 项目系统设计与全局约定 (System Context)

## 1. 项目基本信息
- **项目名称**：账本
- **项目目标**：整理账目
- **核心技术栈**：Python / SQLite

## 2. 环境与运行方式
- **启动命令**：\`python app.py\`
- **测试命令**：\`待配置\`

## 3. 编码规范与红线约束 (Critical Rules)
- **规则 1**：金额不用浮点数。
`,
};
