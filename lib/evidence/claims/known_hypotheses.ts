import { CockpitError } from "../../base/errors.ts";
import { shortList } from "../../base/fit.ts";
import { abbreviates } from "../../base/ids.ts";
import { nearest } from "../../base/suggest.ts";
import type { RecordKind } from "../../core/record_kind.ts";
import type { Session } from "../../core/session.ts";
import type { Projection } from "../../store/ledger/ledger.ts";

const HYPOTHESES_NAMED = 10;

/** Hypotheses belong to oversight, which evidence may not import, so their ids are read from the ledger. */
const hypothesisIds: Projection<string[], "hypothesis.set"> & Pick<RecordKind, "scope"> = {
  name: "hypothesis-ids",
  version: 1,
  scope: "everyone",
  types: ["hypothesis.set"],
  initial: () => [],
  apply(ids, { data: { id } }): void {
    if (!ids.includes(id)) ids.push(id);
  },
};

/** Whether a claim's `hypothesis`, which is kept as its author typed it, names the hypothesis with this id. */
export function namesHypothesis(typed: string | undefined, id: string): boolean {
  return typed?.toLowerCase() === id.toLowerCase() || (id.startsWith("hyp-") && abbreviates(typed ?? "", id));
}

/** A claim on a mistyped hypothesis would silently be linked to none. */
export function requireHypothesis(session: Session, typed: string): void {
  const ids = session.fold(hypothesisIds);
  if (ids.some((id) => namesHypothesis(typed, id))) return;
  const known = shortList([...new Set([...nearest(typed, ids), ...ids])], HYPOTHESES_NAMED);
  const stateIt = 'State a new one first, with `cockpit hypothesis ID "What it asserts"`';
  const hint = ids.length > 0 ? `Known hypotheses: ${known}. ${stateIt}` : `There are none yet. ${stateIt}`;
  throw new CockpitError("not_found", `Hypothesis not found with ID: "${typed}"`, hint);
}
