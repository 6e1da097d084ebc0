import { CODE_SPAN } from "../../markdown/code_span.ts";
import { fieldOf, wordsOf } from "../../markdown/field.ts";
import { type Document, type Line, scan } from "../../markdown/scan.ts";
import { findSections } from "../../markdown/sections.ts";

/** A command that must pass before an agent finishes a task. */
export type Check = { name: string; command: string };

const HEADING = /^(checks|[检檢]查[项項]?)(\s*\(.*)?$/i;
const MENTION = /checks|[检檢]查/i;
const COMMAND = new RegExp(CODE_SPAN);
const AFTER_NAME = /(?<![\s:：–—-])[\s:：–—-]+$/;

/** The list under system.md's "Checks" heading, in its order. A repeated name gets a number, so that none is lost. */
export function parseChecks(text: string, path: string): Check[] {
  if (!MENTION.test(text)) return [];
  const document = scan(text, path);
  const lines = findSections(document, { checks: HEADING }).flatMap(({ from, to }) => document.lines.slice(from, to));
  return withDistinctNames(
    lines.filter(({ kind }) => kind === "item").flatMap((line) => checkAt(document, line) ?? []),
  );
}

/** The first check with a name keeps it. A later one gets the first number that no other check's name has. */
function withDistinctNames(checks: readonly Check[]): Check[] {
  const taken = new Set(checks.map(({ name }) => name));
  const lastNumbers = new Map<string, number>();
  return checks.map(({ name, command }) => {
    let number = (lastNumbers.get(name) ?? 0) + 1;
    while (number > 1 && taken.has(`${name}-${number}`)) number++;
    lastNumbers.set(name, number);
    return { name: number === 1 ? name : `${name}-${number}`, command };
  });
}

/** Reads ``name: `command` ``. Either the name or the backticks may be left out. An item with neither is a remark. */
function checkAt(document: Document, line: Line): Check | undefined {
  const words = wordsOf(document, line).value;
  const span = COMMAND.exec(words.replace(/^`[^`]+`\s*[:：](?=.*`)/, (name) => name.replaceAll("`", " ")));
  if (!span) {
    const field = fieldOf(document, line);
    return field?.value ? { name: field.label, command: field.value } : undefined;
  }
  const command = span[2]!.trim();
  const name = words.slice(0, span.index).replace(/^\[.\]|[*`]|__/g, "").replace(AFTER_NAME, "").trim();
  return command ? { name: name || command, command } : undefined;
}

/** A check as its line in system.md. */
export function checkLine({ name, command }: Check): string {
  return `- ${name}: \`${command}\``;
}
