// The replaced tools' names that lower layers must know. Any layer may import this file, so it imports nothing.

/** For each of our variables, the ones that are read when it is not set, in order. */
export const FALLBACK_VARIABLES = {
  COCKPIT_AGENT: ["WATERCOOLER_AGENT"],
  COCKPIT_AGENT_TAG: ["WATERCOOLER_AGENT_TAG"],
  COCKPIT_AGENT_REGISTRY: ["WATERCOOLER_AGENT_REGISTRY"],
  COCKPIT_THREADS_DIR: ["WATERCOOLER_DIR"],
  COCKPIT_THREADS_REMOTE: ["WATERCOOLER_GIT_REPO", "WATERCOOLER_THREADS_PATTERN"],
  COCKPIT_THREADS_CODE_REPO: ["WATERCOOLER_CODE_REPO"],
  COCKPIT_THREADS_AUTO_BRANCH: ["WATERCOOLER_AUTO_BRANCH"],
  COCKPIT_THREADS_GIT_AUTHOR: ["WATERCOOLER_GIT_AUTHOR"],
  COCKPIT_THREADS_GIT_EMAIL: ["WATERCOOLER_GIT_EMAIL"],
  COCKPIT_THREADS_SSH_KEY: ["WATERCOOLER_GIT_SSH_KEY"],
} as const;

/** The MCP tool set that holds Watercooler's thread tools. */
export const COMPAT_TOOL_SET = "watercooler";

/** Where Agent Cockpit and Watercooler keep their records in a repository. */
export const COMPAT_FOLDERS = [".cockpit", ".watercooler"];

/** The heading of the thread index that Watercooler writes. */
export const COMPAT_INDEX_HEADING = "# Watercooler Index";

/** The footers by which Watercooler finds an entry or a topic in the commits of a threads repository. */
export const COMMIT_FOOTERS = { entry: "Watercooler-Entry-ID", topic: "Watercooler-Topic" };

/** The name that Watercooler gives the topic's file. Many topics share one. */
export function compatFileNameOf(topic: string): string {
  return `${topic.replace(/[^\w.-]+/g, "-").replace(/^[-._]+|[-._]+$/g, "") || "thread"}.md`;
}

/** Agent Cockpit's callers write the three levels in Chinese. */
export const LEVEL_ALIASES = new Map([["高", "high"], ["中", "medium"], ["低", "low"]]);

/** Agent Cockpit names what a stage needs by the tool that meets it, such as `cockpit_decide`. */
export function needOfToolName(typed: string): string {
  return typed.replace(/^cockpit_/, "").replace(/^decide$/, "decision");
}
