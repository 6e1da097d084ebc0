// Every target gets the same facts. They differ in language, and in how the prompt opens and closes.

const ENGLISH = {
  project: "Project",
  goal: "Goal: ",
  stack: "Stack: ",
  run: "Run: ",
  test: "Test: ",
  milestone: "Milestone: ",
  rules: "Constraints & Rules",
  adrs: "Decisions in force",
  blockers: "Blockers",
  handover: "Last handover",
  ready: "Active Tasks",
  unready: "Held or waiting: do not start these",
  assignedTo: (name: string) => `only for ${name}`,
  more: (count: number) => `- … and ${count} more in .context/`,
};

const CHINESE: typeof ENGLISH = {
  project: "项目",
  goal: "目标：",
  stack: "技术栈：",
  run: "启动：",
  test: "测试：",
  milestone: "里程碑：",
  rules: "规则",
  adrs: "现行架构决策",
  blockers: "阻塞",
  handover: "上次交接",
  ready: "可开始的任务",
  unready: "已被领取或仍在等待的任务（请勿开始）",
  assignedTo: (name) => `仅限 ${name}`,
  more: (count) => `- …… 另有 ${count} 项，见 .context/`,
};

export interface Layout {
  words: typeof ENGLISH;
  opening(project: string): string;
  /** What comes before the caller's instruction. */
  directive: string;
  closing: string;
}

const editor: Layout = {
  words: ENGLISH,
  opening: (project) => `# Project Context: ${project}`,
  directive: "[User Directive]: ",
  closing:
    "Do the first active task, within the rules and decisions above. End by listing the files you changed and what should come next.",
};

const terminal: Layout = {
  words: ENGLISH,
  opening: (project) => `You are working on ${project}. Its shared memory is in .context/.`,
  directive: "Specific goal: ",
  closing:
    "Take the next task (`cockpit task take`), do it, run the tests, and leave a short note (`cockpit handover`).",
};

const chat: Layout = {
  words: CHINESE,
  opening: (project) => `# 项目协作上下文：${project}`,
  directive: "### 当前指令\n",
  closing: "请在上述规则与决策之内完成第一个可开始的任务，最后写一份交接便签。",
};

const doubao: Layout = {
  ...chat,
  opening: (project) => `豆包，你好！请接手项目「${project}」。`,
  directive: "### 本次特别要求\n",
};

export const LAYOUTS = {
  claude: terminal,
  cline: terminal,
  cursor: editor,
  windsurf: editor,
  trae: editor,
  copilot: editor,
  aider: editor,
  generic: chat,
  chatgpt: chat,
  deepseek: chat,
  antigravity: chat,
  doubao,
};

export type PromptTarget = keyof typeof LAYOUTS;
export const PROMPT_TARGETS = Object.keys(LAYOUTS) as PromptTarget[];
