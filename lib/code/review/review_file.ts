import { diffArrays } from "diff";
import { DIFF_EDITS_MAX } from "../../base/limits.ts";
import { parse } from "../parse.ts";
import type { Syntax, SyntaxNode } from "../syntax.ts";
import { callAt } from "./calls.ts";
import { ACCEPTED_MARK, type Finding } from "./finding.ts";
import { loosenings } from "./loosening.ts";
import { RULES, setsSeed } from "./rules.ts";

export interface FileChange {
  path: string;
  /** Absent for a new file. */
  before?: Uint8Array | undefined;
  after: Uint8Array;
}

/** What the built-in rules find on a file's changed lines, or on all of them. Undefined if it does not parse. */
export async function reviewFile(
  { path, before, after }: FileChange,
  allLines = false,
): Promise<Finding[] | undefined> {
  const syntax = await parse(path, after);
  if (!syntax) return undefined;
  const former = before && await parse(path, before);
  const lines = syntax.text.split("\n");
  const changed = allLines || !former ? undefined : changedLines(former, lines);
  const findings = new Map<string, Finding>();
  const add = (node: SyntaxNode, { rule, severity, message }: Omit<Finding, "path">): void => {
    const line = syntax.lineAt(node.start);
    if (ACCEPTED_MARK.test(lines[line - 1]!)) return;
    const isWide = rule === "unseeded" || syntax.lineAt(node.end - 1) > line;
    findings.set(`${line} ${rule}`, { path, line, severity, message, rule, ...isWide && { wide: true } });
  };

  const file = { path, syntax, setsSeed: setsSeed(syntax) };
  // Removing the seed is a change to every line that draws a number.
  const lostSeed = former !== undefined && setsSeed(former) && !file.setsSeed;
  for (const node of syntax.nodes) {
    const isChanged = !changed || spansAny(node, changed, syntax);
    if (!node.named || !(isChanged || lostSeed)) continue;
    const call = callAt(node, syntax);
    for (const rule of RULES) {
      if ((isChanged || rule.rule === "unseeded") && rule.isBrokenBy(node, call, file)) add(node, rule);
    }
  }
  for (const { node, message } of former ? loosenings(path, former, syntax) : []) {
    add(node, { rule: "loosened-grader", severity: "high", message: `A check was loosened: ${message}` });
  }
  return [...findings.values()].sort((a, b) => a.line! - b.line!);
}

/** Undefined when so much changed that every line may as well count. */
function changedLines(former: Syntax, lines: string[]): Set<number> | undefined {
  const trimmed = (all: string[]): string[] => all.map((line) => line.trim());
  const parts = diffArrays(trimmed(former.text.split("\n")), trimmed(lines), { maxEditLength: DIFF_EDITS_MAX });
  if (!parts) return undefined;
  const changed = new Set<number>();
  let line = 1;
  for (const { added, removed, count } of parts) {
    if (added) {
      for (let index = 0; index < count; index++) changed.add(line + index);
    }
    if (!removed) line += count;
  }
  return changed;
}

function spansAny(node: SyntaxNode, lines: Set<number>, syntax: Syntax): boolean {
  const last = syntax.lineAt(node.end - 1);
  for (let line = syntax.lineAt(node.start); line <= last; line++) if (lines.has(line)) return true;
  return false;
}
