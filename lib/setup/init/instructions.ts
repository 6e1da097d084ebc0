import english from "../../../templates/agents/en.md" with { type: "text" };
import chinese from "../../../templates/agents/zh.md" with { type: "text" };
import { cutBlock, findBlock, MARKDOWN_MARKERS, putBlock } from "./marked_block.ts";
import type { Wiring } from "./wiring.ts";

const AGENTS_FILE = "AGENTS.md";
const RULES = { en: english, zh: chinese };

const remove = (text: string): string => cutBlock(text, MARKDOWN_MARKERS);

function blockIn(text: string): string {
  const block = findBlock(text, MARKDOWN_MARKERS);
  return block ? text.slice(block.start, block.end) : "";
}

/** Less what a Markdown formatter may change: line breaks, list markers, marks of emphasis and escapes. */
function withoutLayout(markdown: string): string {
  return markdown.replace(/^\s*([-*+]|\d+[.)])\s/gm, "").replace(/[\s*_\\]/g, "");
}

/** The rules that every agent reads. With no language given, a block that is there keeps its own. */
export function agentRules(language?: keyof typeof RULES): Wiring {
  return {
    path: AGENTS_FILE,
    purpose: "rules for agents",
    add(text) {
      const rules = RULES[language ?? (/\p{Script=Han}/u.test(blockIn(text)) ? "zh" : "en")];
      // The blank lines are those that Markdown formatters would add.
      const written = putBlock(text, MARKDOWN_MARKERS, `\n${rules.trim()}\n`);
      return withoutLayout(blockIn(text)) === withoutLayout(blockIn(written)) ? text : written;
    },
    remove,
  };
}

/** Imports AGENTS.md into the file that a client reads in its place. */
export function rulesPointer(path: string): Wiring {
  return {
    path,
    purpose: `pointer to ${AGENTS_FILE}`,
    add(text) {
      // A block is already there when the file is a link to AGENTS.md.
      const hasRules = blockIn(text) !== "" || /(^|\s)@(\.\/)?AGENTS\.md\b/.test(text);
      return hasRules ? text : putBlock(text, MARKDOWN_MARKERS, `\n@${AGENTS_FILE}\n`);
    },
    remove: (text) => blockIn(text).includes(`@${AGENTS_FILE}`) ? remove(text) : text,
  };
}
