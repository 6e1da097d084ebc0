// The outcome of `check` as a pull request's summary.

import { SUMMARY_ITEMS_MAX, SUMMARY_LINE_BYTES_MAX } from "../../base/limits.ts";
import { clip } from "../../base/text.ts";
import { outcomeLines } from "../../board/finishing.ts";
import { showCheck } from "../../checks/wording.ts";
import { literalText } from "../../markdown/literal.ts";
import type { BranchSummary } from "./branch.ts";
import { findingsOf, type Outcome, verdictLine } from "./outcome.ts";

/** A line of plain text, then the lines that belong under it. */
type Item = [string, ...string[]];

function bullet(text: string): string {
  return `- ${literalText(clip(text, SUMMARY_LINE_BYTES_MAX))}`;
}

/** `title` is Markdown. A section with no items is left out. */
function section(title: string, items: (Item | string)[]): string[] {
  if (items.length === 0) return [];
  const lines = items.slice(0, SUMMARY_ITEMS_MAX).flatMap((item) => {
    const [text, ...details] = typeof item === "string" ? [item] : item;
    return [bullet(text), ...details.map((detail) => `  ${bullet(detail)}`)];
  });
  if (items.length > SUMMARY_ITEMS_MAX) lines.push(`- … and ${items.length - SUMMARY_ITEMS_MAX} more`);
  return [`### ${title}\n\n${lines.join("\n")}`];
}

/** What a task changed is in the summary of the whole branch, so only its proof is given here. */
function taskItem({ id, text, actor, rests_on, outcome: { unproven, checks } }: BranchSummary["tasks"][number]): Item {
  const proof = unproven ? "unproven" : rests_on.length > 0 ? "proven" : "no proof";
  return [`${id} (${proof}, by ${actor}): ${text}`, ...outcomeLines({ unproven, checks })];
}

export function outcomeMarkdown(outcome: Outcome, branch: BranchSummary): string {
  const { unexercised = [], ...otherChanges } = branch.changes;
  // Unproven tasks come first, so that a long list cannot hide one.
  const tasks = branch.tasks.toSorted((a, b) => Number(!a.outcome.unproven) - Number(!b.outcome.unproven));
  return [
    "## Cockpit",
    `**${verdictLine(outcome)}**`,
    ...section("Tasks finished", tasks.map(taskItem)),
    ...section("Checks", outcome.checks.map((check): Item => [showCheck(check), check.command])),
    ...section("Unexercised changes", unexercised.map(({ path, unit }) => `${unit} in ${path}`)),
    ...section("Also worth a look", outcomeLines(otherChanges)),
    ...section("Claims of this branch", branch.claims.map(({ id, status, text }) => `${id} (${status}): ${text}`)),
    ...findingsOf(outcome).filter(({ ofChecks }) => !ofChecks).flatMap(({ title, lines }) => section(title, lines)),
  ].join("\n\n");
}
