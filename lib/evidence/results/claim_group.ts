// Turns the rows of one group into a claim that cites each of them.

import { CockpitError } from "../../base/errors.ts";
import { shortList } from "../../base/fit.ts";
import { CITATIONS_MAX } from "../../base/limits.ts";
import { plural } from "../../base/text.ts";
import type { ClaimRequest } from "../claims/record_claim.ts";
import { summaryText } from "../claims/summary.ts";
import type { Evidence } from "../evidence.ts";
import { ColumnNames, meetsAll, parseCondition } from "./filter.ts";
import { countedRows, mixedSettings } from "./groups.ts";
import { type FullRow, readRows, type Selection } from "./rows.ts";
import { scalarOf } from "./scalars.ts";
import { addressesOf, gapNotes, valueNames } from "./table.ts";

export interface GroupRequest extends Selection {
  where: string[];
  text?: string;
  id?: string;
}

/** A message is logged in the ledger, so whatever comes from the runs' outputs goes in the hint. */
function refusal(message: string, hint: string): CockpitError {
  return new CockpitError("refused", message, hint);
}

/** A mean that quietly lacked its worst seed would be a wrong number, so every row must count. */
function requireWhole(rows: FullRow[], key: string): void {
  const stale = [...new Set(rows.filter(({ status }) => status === "stale").map(({ run }) => run.id))];
  if (stale.length > 0) {
    const hint = `Run them again, as with \`cockpit rerun ${stale[0]}\`, or leave them out with --where status=valid`;
    throw refusal(`The group has stale rows: ${shortList(stale, 5)}`, hint);
  }
  if (countedRows(rows, key).length < rows.length) {
    const hint = [...gapNotes(rows, key), "Leave those rows out, as with --where 'seed!=3' or 'run!=ID'"].join(". ");
    throw refusal(`"${key}" is not a number in every row`, hint);
  }
  if (rows.length > CITATIONS_MAX) {
    const message = `The group has ${rows.length} rows, and a claim cites at most ${CITATIONS_MAX} values`;
    throw refusal(message, "Narrow it with --where, or record a run that computes the mean");
  }
}

/** The claim on the rows that meet the conditions. Its text holds no setting but those that the caller typed. */
export async function groupClaim(evidence: Evidence, request: GroupRequest): Promise<ClaimRequest> {
  const typedConditions = request.where.map(parseCondition);
  const { rows: all, notes } = await readRows(evidence, request);
  if (all.length === 0) throw refusal(notes[0] ?? "There are no runs to cite", "See `cockpit compare`");
  const unknown: string[] = [];
  const names = new ColumnNames(all, unknown);
  const conditions = typedConditions.map((it) => ({ ...it, name: names.find(it.name, "filter on") ?? it.name }));
  const rows = all.filter((row) => meetsAll(row, conditions));
  if (unknown.length > 0 || rows.length === 0) {
    throw refusal(`None of ${plural(all.length, "row")} meets the conditions`, unknown[0] ?? "See `cockpit compare`");
  }
  const [key, ...others] = valueNames(rows, request, []);
  if (key === undefined) throw refusal("The rows have no number", "Name one with --key or --match");
  if (others.length > 0) {
    throw refusal("The rows have several numbers", `Pick one with --key: ${shortList([key, ...others], 8)}`);
  }
  requireWhole(rows, key);
  const addresses = addressesOf(rows, key);
  const claim = { addresses, restsOn: [], premises: [], id: request.id };
  if (request.text !== undefined) return { ...claim, text: request.text.trim() };
  const mixed = mixedSettings(rows);
  const code = (text: string): string => `\`${text.replaceAll("`", "'")}\``;
  const typed = conditions.map(({ name, operator, value }) => code(`${name}${operator}${scalarOf(name, value)}`));
  const scope = [];
  if (typed.length > 0) scope.push(`with ${typed.join(", ")}`);
  if (mixed.length > 0) scope.push(`across ${shortList(mixed.map(code), 5)}`);
  const summary = { name: /\d/.test(key) ? code(key) : key, scope: scope.join(", ") };
  return { ...claim, summary, text: summaryText(summary, rows.map(({ values }) => values[key] as number)) };
}
