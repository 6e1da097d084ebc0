import { CockpitError } from "../../base/errors.ts";
import { plural } from "../../base/text.ts";
import { openCodeReview } from "../../code/external/open_code_review.ts";
import { reviewChanges, type Scope } from "../../code/review/changes.ts";
import type { Finding } from "../../code/review/finding.ts";
import type { Session } from "../../core/session.ts";
import { type Doubt, withClaims } from "./doubts.ts";
import { findFile, requireFile } from "./project_path.ts";
import {
  Anchors,
  identityOf,
  recordedFindings,
  REVIEW_RECORDED,
  standingFindings,
  type StoredFinding,
} from "./recorded_findings.ts";

export interface Review {
  /** Those just found, and the recorded ones whose code is still there. */
  findings: Doubt[];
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

export async function gatherFindings(request: Request, session: Session): Promise<Review> {
  const anchors = new Anchors(session.workspace.root);
  const { found, ...facts } = request.findings?.length
    ? reported(request.findings, session, anchors)
    : await runReviewers(request, session, anchors);
  const unrecorded = () => {
    const recorded = recordedFindings(session);
    return found.filter((finding) => !Object.hasOwn(recorded, identityOf(finding)));
  };
  if (request.record && unrecorded().length > 0) {
    await session.write((transaction) => {
      const findings = unrecorded();
      if (findings.length > 0) transaction.record(REVIEW_RECORDED, { findings });
    });
  }
  const fresh = new Set(found.map(identityOf));
  const earlier = standingFindings(session, (finding) => !fresh.has(identityOf(finding)));
  return { findings: await withClaims([...found, ...earlier], session), ...facts };
}

function reported(findings: Finding[], session: Session, anchors: Anchors) {
  const by = session.actor.name;
  const found = findings.map((finding): StoredFinding => {
    const path = requireFile(finding.path, session);
    const anchor = anchors.at(path, finding.line);
    if (anchor) return { ...finding, path, by, anchor };
    const problem = anchors.at(path, 1)
      ? `has no line ${finding.line}`
      : "is too large to review, or a link leads it away";
    throw new CockpitError("refused", `${path} ${problem}`, "Name a line of the file as it is now");
  });
  return { found, reviewers: [by], files: 0, notes: [] };
}

async function runReviewers({ base, all, builtin }: Request, session: Session, anchors: Anchors) {
  const { findings, files, unparsed, hasChanges } = await reviewChanges(session.workspace, { base, all });
  const external = hasChanges && !builtin ? await openCodeReview(session.workspace.root, session.signal) : undefined;
  const sign = (by: string) => ({ line, ...finding }: Finding): StoredFinding[] => {
    const path = findFile(`${session.workspace.root}/${finding.path}`, session);
    const anchor = path && anchors.at(path, finding.wide ? undefined : line);
    // A model may name a line that is not there; what it says of the file still counts.
    if (!anchor) return line === undefined ? [] : sign(by)(finding);
    return [{ ...finding, path, ...line && { line }, by, anchor }];
  };
  return {
    found: [...findings.flatMap(sign("built-in")), ...(external?.found ?? []).flatMap(sign("open-code-review"))],
    reviewers: external?.found ? ["built-in", "open-code-review"] : ["built-in"],
    files,
    notes: [
      ...external?.found ? ["open-code-review was used too; it sent the changes to its model."] : [],
      ...external?.failure ? [`open-code-review gave no review: ${external.failure}`] : [],
      ...unparsed.length > 0
        ? [`Not reviewed, as they do not parse: ${plural(unparsed.length, "file")}, such as ${unparsed[0]}`]
        : [],
    ],
  };
}
