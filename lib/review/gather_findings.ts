import { CockpitError } from "../base/errors.ts";
import { plural } from "../base/text.ts";
import { openCodeReview } from "../code/external/open_code_review.ts";
import { reviewChanges, type Scope } from "../code/review/changes.ts";
import type { Finding } from "../code/review/finding.ts";
import type { Session } from "../core/session.ts";
import { findFile, requireFile } from "../core/typed_path.ts";
import { notIgnored } from "../git/listings.ts";
import { type FindingWithClaims, withClaims } from "./affected_claims.ts";
import { Anchors, currentFindings, findingLog, identityOf, type StoredFinding } from "./recorded_findings.ts";

export interface Review {
  /** Those just found, and the recorded ones whose code is still there. */
  findings: FindingWithClaims[];
  reviewers: string[];
  /** The number of source files that the built-in rules read. */
  files: number;
  notes: string[];
}

interface Request extends Scope {
  /** The caller's own findings, in place of a review. */
  findings?: Finding[] | undefined;
  builtin?: boolean | undefined;
  record: boolean;
}

/** The findings of one call, before the recorded ones are added. */
type Fresh = Omit<Review, "findings"> & { found: StoredFinding[] };

export async function gatherFindings(request: Request, session: Session): Promise<Review> {
  const anchors = new Anchors(session.workspace.root);
  const { found, ...facts } = request.findings?.length
    ? reported(request.findings, session, anchors)
    : await runReviewers(request, session, anchors);
  if (request.record) facts.notes.push(...await recordFindings(found, session));
  const fresh = new Set(found.map(identityOf));
  const earlier = currentFindings(session, (finding) => !fresh.has(identityOf(finding)));
  return { findings: await withClaims([...found, ...earlier], session), ...facts };
}

/**
 * Skips findings in git-ignored files, because a finding quotes its line and the ledger is published. Returns a note
 * about those.
 */
async function recordFindings(found: StoredFinding[], session: Session): Promise<string[]> {
  const { root, git } = session.workspace;
  const paths = [...new Set(found.map(({ path }) => path))];
  const allowed = git ? await notIgnored(root, paths) : new Set(paths);
  const unrecorded = (): StoredFinding[] => {
    const recorded = session.fold(findingLog);
    return found.filter((finding) => allowed.has(finding.path) && !Object.hasOwn(recorded, identityOf(finding)));
  };
  if (unrecorded().length > 0) {
    await session.write((transaction) => {
      const findings = unrecorded();
      if (findings.length > 0) transaction.record("review.recorded", { findings });
    });
  }
  const withheld = paths.filter((path) => !allowed.has(path));
  if (withheld.length === 0) return [];
  return [
    `Not recorded, as git does not publish their content: ${plural(withheld.length, "file")}, such as ${withheld[0]}`,
  ];
}

/** The caller's own findings. Refuses one that names no line of a file. */
function reported(findings: Finding[], session: Session, anchors: Anchors): Fresh {
  const by = session.actor.name;
  const found = findings.map((finding): StoredFinding => {
    const path = requireFile(session, finding.path);
    const anchor = anchors.at(path, finding.line);
    if (anchor) return { ...finding, path, by, anchor };
    const problem = anchors.at(path, 1)
      ? `has no line ${finding.line}`
      : "is too large to review, or a link leads it away";
    throw new CockpitError("refused", `${path} ${problem}`, "Name a line of the file as it is now");
  });
  return { found, reviewers: [by], files: 0, notes: [] };
}

async function runReviewers({ base, all, builtin }: Request, session: Session, anchors: Anchors): Promise<Fresh> {
  const { findings, files, unparsed } = await reviewChanges(session.workspace, { base, all });
  const ocr = builtin ? undefined : await openCodeReview(session.workspace, base, session.signal);

  /** The finding, tied to the text that it is about. None if its file cannot be read. */
  function anchored({ line, ...finding }: Finding, by: string): StoredFinding[] {
    const path = findFile(session, `${session.workspace.root}/${finding.path}`);
    const anchor = path && anchors.at(path, finding.wide ? undefined : line);
    if (anchor) return [{ ...finding, path, ...line && { line }, by, anchor }];
    // A model may name a line that is not there; what it says of the file still counts.
    return line === undefined ? [] : anchored(finding, by);
  }
  const own = findings.flatMap((finding) => anchored(finding, "built-in"));
  const external = (ocr?.findings ?? []).flatMap((finding) => anchored(finding, "open-code-review"));
  // A model may say the same thing twice.
  const distinct = new Map(external.map((finding) => [identityOf(finding), finding]));

  const notes = [];
  if (ocr?.used) notes.push("open-code-review was used too; it sent the changes to its model.");
  for (const problem of ocr?.problems ?? []) notes.push(`open-code-review ${problem}`);
  if (unparsed.length > 0) {
    notes.push(`Not reviewed, as they do not parse: ${plural(unparsed.length, "file")}, such as ${unparsed[0]}`);
  }
  const reviewers = ocr?.used ? ["built-in", "open-code-review"] : ["built-in"];
  return { found: [...own, ...distinct.values()], reviewers, files, notes };
}
