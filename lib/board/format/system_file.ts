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

export function parseSystem(text: string, path: string): Project {
  const document = scan(text, path);
  const ruleSections = findSections(document, { rules: RULES });
  const isRule = (index: number) => ruleSections.some(({ from, to }) => from <= index && index < to);
  const fields = document.lines.flatMap((line, index) => {
    const field = isRule(index) ? undefined : fieldOf(document, line);
    return field ? [{ ...field, index }] : [];
  });
  const find = (label: RegExp) => fields.find((field) => label.test(field.label));
  const command = (label: RegExp) =>
    /^`+(?!`)([^`]*)`/.exec(find(label)?.value ?? "")?.[1]?.trim() ?? find(label)?.value ?? "";
  const stack = find(/stack|技[术術][栈棧]/i);
  const nested = stack ? document.lines.slice(stack.index + 1, itemEnd(document, stack.index)) : [];
  return {
    project_name: find(/^(project )?name$|^project$|名[称稱]/i)?.value ?? "",
    project_goal: find(/goal|purpose|目[标標]/i)?.value ?? "",
    // A bare slash belongs to a name, as in CI/CD.
    tech_stack: [
      ...stack?.value.split(/\s\/\s|[,，、;；]/) ?? [],
      ...nested.map((line) => wordsOf(document, line).value),
    ]
      .map((item) => item.trim()).filter(Boolean),
    run_command: command(/^(run|start)\b|([启啟][动動]|[运運]行)命令/i),
    test_command: command(/^tests?\b|[测測][试試]命令/i),
    critical_rules: document.lines.flatMap((line, index) =>
      isRule(index) && line.kind === "item" ? ruleAt(document, index) || [] : []
    ),
  };
}

/** A rule with its wrapped lines, and without a label that only numbers it. */
function ruleAt(document: Document, index: number): string {
  const { lines } = document;
  const words = [wordsOf(document, lines[index]!).value];
  for (
    let next = index + 1;
    lines[next]?.kind === "text" && lines[next]!.number === lines[next - 1]!.number + 1;
    next++
  ) {
    words.push(wordsOf(document, lines[next]!).value);
  }
  const numbered = /^(\*\*)?(rule|[规規][则則])\s*(\d+\s*)?(\*\*\s*)?[:：]\s*/i;
  const rule = words.join(" ");
  const [, opened, , closed] = numbered.exec(rule) ?? [];
  return (opened && !closed ? rule.replace(numbered, "").replace("**", "") : rule.replace(numbered, "")).trim();
}
