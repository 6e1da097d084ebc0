import { FINDING_CHARS_MAX } from "../base/limits.ts";
import { clip, oneLine, plural } from "../base/text.ts";
import { SEVERITIES } from "../code/review/finding.ts";
import * as field from "../core/fields.ts";
import { defineOperation } from "../core/operation.ts";
import type { Review } from "./gather_findings.ts";
import { showFinding } from "./recorded_findings.ts";

const CLAIMS_SHOWN_MAX = 8;

const scope = {
  all: field.flag("Unchanged lines too"),
  base: field.optional(field.line("Review all since this branch or commit")),
};

const finding = field.object({
  path: field.line(""),
  line: field.optional(field.integer("", 1)),
  severity: field.choice("", SEVERITIES),
  message: field.line("", FINDING_CHARS_MAX),
}, "One of your own, as JSON");

export const review = defineOperation({
  name: "review",
  summary: "Check changed lines for what can spoil a result, and record the findings",
  effect: "write",
  input: {
    ...scope,
    findings: field.optional(field.list(finding)),
    builtin: field.flag("Do not use open-code-review, even if this clone has turned it on"),
  },
  pages: ["findings"],
  cli: { example: "cockpit review --base main" },
  mcp: {
    tool: "cockpit_review",
    set: "evidence",
    description: "Review changes, or record findings",
    omit: ["base", "builtin"],
    explain: ["all"],
    openWorld: true,
  },
  async run(input, session): Promise<Review> {
    return (await import("./gather_findings.ts")).gatherFindings({ ...input, record: true }, session);
  },
  render: renderReview,
});

export const listFindings = defineOperation({
  name: "findings",
  summary: "List review findings beside the claims that they bear on, recording nothing",
  effect: "read",
  input: scope,
  pages: ["findings"],
  cli: { example: "cockpit findings" },
  async run(input, session): Promise<Review> {
    return (await import("./gather_findings.ts")).gatherFindings({ ...input, builtin: true, record: false }, session);
  },
  render: renderReview,
});

function renderReview({ findings, files, notes }: Review): string {
  const lines = findings.flatMap(({ claims, ...finding }) => [
    showFinding(finding),
    ...claims.slice(0, CLAIMS_SHOWN_MAX).map(({ id, text }) => `  bears on ${id}: ${clip(oneLine(text), 100)}`),
    ...claims.length > CLAIMS_SHOWN_MAX ? [`  and on ${plural(claims.length - CLAIMS_SHOWN_MAX, "more claim")}`] : [],
  ]);
  return [...lines, closingLine(findings.length, files), ...notes].join("\n");
}

function closingLine(findings: number, files: number): string {
  if (findings > 0) {
    return "A finding ends when its code changes. To accept a line as it is, add the comment `review: ok`.";
  }
  if (files > 0) return `No findings in ${plural(files, "source file")}.`;
  return "There is no source to review. Unchanged lines count only with `all`.";
}
