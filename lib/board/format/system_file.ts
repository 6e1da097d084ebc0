import { fieldOf, wordsOf } from "../../markdown/field.ts";
import { type Document, scan } from "../../markdown/scan.ts";
import { findSections, itemEnd } from "../../markdown/sections.ts";

/** The facts of system.md. People write that file; cockpit only reads it. */
export interface Project {
  project_name: string;
  project_goal: string;
  tech_stack: string[];
  run_command: string;
  test_command: string;
  critical_rules: string[];
}

const RULES = /\b(rules?|constraints?|conventions?)\b|[规規][则則范範]|[红紅][线線]|[约約]束/i;
const RULE_NUMBER = /^(?<opens>\*\*)?(rule|[规規][则則])\s*(\d+\s*)?(?<closes>\*\*\s*)?[:：]\s*/i;

export function parseSystem(text: string, path: string): Project {
  const document = scan(text, path);
  const ruleSections = findSections(document, { rules: RULES });
  const isRule = (index: number): boolean => ruleSections.some(({ from, to }) => from <= index && index < to);
  const fields = document.lines.flatMap((line, index) => {
    const field = isRule(index) ? undefined : fieldOf(document, line);
    return field ? [{ ...field, index }] : [];
  });
  const valueOf = (label: RegExp): string => fields.find((field) => label.test(field.label))?.value ?? "";
  const stack = fields.find(({ label }) => /stack|技[术術][栈棧]/i.test(label));
  return {
    project_name: valueOf(/^(project )?name$|^project$|名[称稱]/i),
    project_goal: valueOf(/goal|purpose|目[标標]/i),
    tech_stack: stack ? stackItems(document, stack) : [],
    run_command: commandIn(valueOf(/^(run|start)\b|([启啟][动動]|[运運]行)命令/i)),
    test_command: commandIn(valueOf(/^tests?\b|[测測][试試]命令/i)),
    critical_rules: document.lines.flatMap((line, index) =>
      isRule(index) && line.kind === "item" ? ruleAt(document, index) || [] : []
    ),
  };
}

/** The code span that a value starts with, or else all of it. */
function commandIn(value: string): string {
  return /^`+(?!`)([^`]*)`/.exec(value)?.[1]?.trim() ?? value;
}

/** The names in the field's value, and those in a list under it. */
function stackItems(document: Document, { value, index }: { value: string; index: number }): string[] {
  // A bare slash belongs to a name, as in CI/CD.
  const inline = value.split(/\s\/\s|[,，、;；]/);
  const nested = document.lines.slice(index + 1, itemEnd(document, index)).map((line) => wordsOf(document, line).value);
  return [...inline, ...nested].map((item) => item.trim()).filter(Boolean);
}

/** A rule with its wrapped lines, and without a label that only numbers it. */
function ruleAt(document: Document, index: number): string {
  const { lines } = document;
  const isWrapped = (at: number): boolean =>
    lines[at]?.kind === "text" && lines[at].number === lines[at - 1]!.number + 1;
  let end = index + 1;
  while (isWrapped(end)) end++;
  const words = lines.slice(index, end).map((line) => wordsOf(document, line).value);
  const rule = words.join(" ");
  const label = RULE_NUMBER.exec(rule);
  if (!label) return rule.trim();
  const rest = rule.slice(label[0].length);
  // In `**Rule 1:** text`, the bold closes after the label.
  const { opens, closes } = label.groups!;
  return (opens && !closes ? rest.replace("**", "") : rest).trim();
}
