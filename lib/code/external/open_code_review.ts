// Alibaba's `ocr` sends the changes to the model that the user set it up with.

import { relative, resolve } from "pathe";
import * as z from "zod/mini";
import { FINDING_CHARS_MAX, OPEN_CODE_REVIEW_WAIT_MS } from "../../base/limits.ts";
import { clip, oneLine } from "../../base/text.ts";
import type { Workspace } from "../../core/workspace.ts";
import { isConfigOn } from "../../git/config.ts";
import { currentCommit } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { baseCommit, changedSince } from "../review/changes.ts";
import type { Finding } from "../review/finding.ts";
import { consult } from "./program.ts";

const Comment = z.object({
  path: z.string(),
  content: z.string(),
  start_line: z.optional(z.int()),
  severity: z.optional(z.string()),
});
const Report = z.object({
  status: z.string(),
  message: z.optional(z.string()),
  comments: z.nullable(z.array(Comment)),
});

/** With any other status it has left files out, although it exits with 0. */
const WHOLE_REVIEW = /^(complete|success|skipped)$/;

export interface ExternalReview {
  findings: Finding[];
  /** Whether it answered at all. */
  used: boolean;
  /** What it left undone, and why. */
  problems: string[];
}

/** One start of `ocr`, which reviews either a range of commits or what is not committed. */
interface Pass {
  range: string[];
  /** Files that have changed since the version that it reviews, so that its line numbers no longer hold. */
  editedSince: ReadonlySet<string>;
}

/** Only this clone's own config counts: no commit, tool or web request can write there. */
function isTurnedOn({ top }: Repository): Promise<boolean> {
  return isConfigOn(top, "local", "cockpit.openCodeReview");
}

async function passesFor(workspace: Workspace, base: string | undefined): Promise<Pass[]> {
  const [from, head] = await Promise.all([baseCommit(workspace, base), currentCommit(workspace.git!)]);
  if (!from || !head) return [];
  const uncommitted = new Set((await changedSince(workspace.root, head)).keys());
  const passes: Pass[] = [];
  if (from !== head) passes.push({ range: ["--from", from, "--to", head], editedSince: uncommitted });
  if (uncommitted.size > 0) passes.push({ range: [], editedSince: new Set() });
  return passes;
}

function severityOf(word: string): Finding["severity"] {
  if (/^(critical|high)$/i.test(word)) return "high";
  return /^low$/i.test(word) ? "low" : "medium";
}

function findingOf(comment: z.output<typeof Comment>, { root, git }: Workspace, { editedSince }: Pass): Finding {
  const { content, start_line: line, severity = "" } = comment;
  // Its paths start at git's root, wherever it was started.
  const path = relative(root, resolve(git!.top, comment.path));
  return {
    path,
    // It gives 0 for a comment that it could not place.
    ...line && !editedSince.has(path) && { line },
    severity: severityOf(severity),
    message: clip(oneLine(content), FINDING_CHARS_MAX),
  };
}

/** Its review of all that changed since `base`, or since HEAD. Undefined unless this clone's user has turned it on. */
export async function openCodeReview(
  workspace: Workspace,
  base: string | undefined,
  signal: AbortSignal,
): Promise<ExternalReview | undefined> {
  if (!workspace.git || !await isTurnedOn(workspace.git)) return undefined;
  const review: ExternalReview = { findings: [], used: false, problems: [] };
  for (const pass of await passesFor(workspace, base)) {
    const launch = {
      args: ["review", "--format", "json", "--audience", "agent", "--exclude", "**/.context/**", ...pass.range],
      cwd: workspace.root,
      // Or its npm launcher would download and install a newer version.
      env: { OCR_NO_UPDATE: "1" },
      waitMs: OPEN_CODE_REVIEW_WAIT_MS,
      signal,
    };
    const answer = await consult("ocr", launch, (stdout) => Report.parse(JSON.parse(stdout)));
    const report = answer?.found;
    if (!report) {
      const failure = answer?.failure ?? "`ocr` is not on PATH, or this server starts no programs";
      review.problems.push(`gave no review${review.used ? " of the uncommitted changes" : ""}: ${failure}`);
      break;
    }
    review.used = true;
    review.findings.push(...(report.comments ?? []).map((comment) => findingOf(comment, workspace, pass)));
    if (!WHOLE_REVIEW.test(report.status)) {
      review.problems.push(`reviewed only a part: ${clip(oneLine(report.message ?? report.status), 300)}`);
    }
  }
  return review;
}
