import { CockpitError } from "../../base/errors.ts";
import { isIgnored } from "../../git/listings.ts";
import type { Evidence } from "../evidence.ts";
import { isOutside } from "../outside/allowed.ts";
import { type RunRecord, succeeded } from "../runs/run_record.ts";
import { editedCitation } from "../verdicts/edited_citation.ts";
import { type Reason, verdictOf } from "../verdicts/verdict.ts";
import { requireOwnValue } from "./authorship.ts";
import { requireCitable, requireNotStale } from "./citable_run.ts";
import type { Citation } from "./claim_record.ts";
import { requireWrittenOut } from "./cut_short.ts";
import { citesSuccess } from "./success_only.ts";
import { readWritten, unambiguousAddress } from "./written_value.ts";

/**
 * The gate for one piece of evidence: what `run` wrote at the address, if it really did and the run is not stale.
 * `isNew` is for an address that was just typed. One from the ledger keeps the meaning that it had.
 */
export async function cite(
  evidence: Evidence,
  run: RunRecord,
  address: Citation,
  { isNew = false } = {},
): Promise<Citation> {
  requireCitable(run, { forOutput: !citesSuccess(address) });
  const reasons = await evidence.claimJudge.runReasons({ ...address, run: run.id });
  // Hours of work are not refused because someone went on editing meanwhile. The claim is stale until that is undone.
  const isLaterEdit = ({ origin, path }: Reason): boolean =>
    isNew && origin === run.id && !!run.editedAfterLoading?.includes(path ?? "");
  requireNotStale(run.id, verdictOf(reasons.filter((found) => !isLaterEdit(found))));
  const exact = isNew ? await unambiguousAddress(evidence.files, run, address) : address;
  const written = await readWritten(evidence.files, run, exact);
  await requireOwnValue(evidence, run, written);
  const interrupted = !succeeded(run);
  if (interrupted) await requireWrittenOut(evidence.files, run, written.citation);
  const { path } = address;
  const { root, git } = evidence.session.workspace;
  const ignored = path !== undefined && (isOutside(path) || (git && await isIgnored(root, path)));
  const citation = { ...written.citation, ...(ignored && { ignored }), ...(interrupted && { interrupted }) };
  const edit = await editedCitation(citation, evidence);
  if (edit) throw new CockpitError("refused", edit, "Undo that change, or run the command again");
  return citation;
}
