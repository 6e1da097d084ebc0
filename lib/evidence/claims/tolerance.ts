// Which other values a claim's text allows in place of a cited one.

import { NumberCheck, toleranceOf } from "../values/number_check.ts";
import { isSetting } from "../values/settings.ts";
import type { Stated } from "../values/stated_numbers.ts";
import type { Records } from "../verdicts/records.ts";
import { citationsUnder, citedValue } from "./cited_values.ts";
import { type Citation, type Claim, hasSelector } from "./claim_record.ts";
import { settingsBehind } from "./run_texts.ts";

/** A test of whether the claim's text stays true if `citation` gives another value. */
export function toleranceFor(claim: Claim, citation: Citation, { log, history }: Records): (value: unknown) => boolean {
  // After a revert, the citation that is judged may be one from before a renewal.
  const others = citationsUnder(log, claim).filter((other) => other !== citation && hasSelector(other));
  return toleranceOf(claim.text, [citation, ...others].map((cited) => citedValue(history, cited)), 0);
}

/**
 * The numbers of a text that these citations no longer support, now that renewals have moved their values. A decimal
 * that none of them supports, and that no run showed, must have come from a value in between.
 */
export function outgrownNumbers(text: string, citations: Citation[], records: Records): string[] {
  const { history } = records;
  const unsupportedBy = (cited: Citation[]): Stated[] => {
    const check = new NumberCheck(text, cited.filter(hasSelector).map((citation) => citedValue(history, citation)));
    return check.statements.flatMap((statement) => check.unsupported(statement));
  };
  const neverCited = unsupportedBy(citations.map((citation) => ({ ...citation, ...citation.first })))
    .filter(({ kind }) => kind === "integer").map(({ written }) => written);
  const shown = citations.flatMap(({ shown }) => [...shown?.set ?? [], ...shown?.printed ?? []]);
  const runs = citations.flatMap(({ run }) => history.get(run) ?? []);
  const settings = runs.flatMap((run) => settingsBehind(records, run));
  return unsupportedBy(citations).filter((stated) => !isSetting(stated, settings)).map(({ written }) => written)
    .filter((written) => !neverCited.includes(written) && !shown.includes(written));
}
