import * as z from "zod/mini";
import { FINDING_CHARS_MAX, OPEN_CODE_REVIEW_WAIT_MS } from "../../base/limits.ts";
import { clip, oneLine } from "../../base/text.ts";
import type { Finding } from "../review/finding.ts";
import { consult, type Contribution } from "./program.ts";

const Report = z.object({
  comments: z.nullable(z.array(z.object({
    path: z.string(),
    content: z.string(),
    start_line: z.optional(z.int()),
    severity: z.optional(z.string()),
  }))),
});

/** The findings of Alibaba's `ocr` on the uncommitted changes. It sends them to the model that the user set it up with. */
export function openCodeReview(root: string, signal: AbortSignal): Promise<Contribution<Finding[]> | undefined> {
  const args = ["review", "--format", "json", "--audience", "agent"];
  return consult(
    "ocr",
    { args, cwd: root, waitMs: OPEN_CODE_REVIEW_WAIT_MS, signal },
    (stdout) =>
      (Report.parse(JSON.parse(stdout)).comments ?? []).map(({ path, content, start_line: line, severity = "" }) => ({
        path,
        // It gives 0 for a comment that it could not place.
        ...line && { line },
        severity: /^(critical|high)$/i.test(severity) ? "high" : /^low$/i.test(severity) ? "low" : "medium",
        message: clip(oneLine(content), FINDING_CHARS_MAX),
      })),
  );
}
