// Numbers that no marker ties to a claim, but that look like a value which a claim once had.

import { CockpitError } from "../../base/errors.ts";
import { type Claim, isLive } from "../claims/claim_record.ts";
import { claimsUnder } from "../claims/cited_values.ts";
import type { Evidence } from "../evidence.ts";
import { correctionOf } from "./corrections.ts";
import type { DocumentFacts } from "./documents.ts";
import { openDocument, placeOf, referencesIn } from "./find_quotes.ts";
import { type LineNumber, numbersOfLine } from "./line_numbers.ts";
import { type QuotedClaim, quotedClaim } from "./quantities.ts";
import type { Unmarked } from "./quote.ts";
import { formerReadings, matchesOf } from "./readings.ts";

/** These files are meant to keep old numbers. */
const HISTORY_FILE = /(^|\/)(change(log|s)|history|news|release[-_]?notes)[^/]*$/i;

function significantDigits(digits: string): string {
  return digits.replace(/\D/g, "").replace(/^0+/, "");
}

/** A number with fewer digits equals a former value too often by chance, and so does a year. */
function isDistinctive({ written, kind, value, isName, centre }: LineNumber): boolean {
  const count = significantDigits(written).length;
  if (centre || (isName && value < 10)) return false;
  const isYear = value >= 1900 && value <= 2100;
  if (kind === "integer") return count >= 3 && value % 100 !== 0 && !isYear;
  return count >= (kind === "percentage" || value < 1 ? 2 : 3);
}

/** The digits with which a value starts, rounded to each likely length. They are the same in any decimal unit. */
function spellingsOf(value: number): string[] {
  return [2, 3, 4, 5, 6, 7, 8].map((length) =>
    significantDigits(Math.abs(value).toExponential(length - 1).split("e")[0]!)
  );
}

function hasMoved({ log }: Evidence, claim: Claim): boolean {
  const moved = ({ id, evidence }: Claim): boolean => !!log.formerEvidence[id] && evidence.some(({ first }) => first);
  return claim.replaces !== undefined || [claim, ...claimsUnder(log, claim)].some(moved);
}

/** The first of the `candidates` of which the number is a former value. `marked` are the claims that its line names. */
function formerValueOf(
  evidence: Evidence,
  number: LineNumber,
  line: string,
  candidates: Map<Claim, QuotedClaim>,
  marked: Claim[],
): Pick<Unmarked, "claim" | "name" | "number" | "now"> | undefined {
  const isPresent = (claim: Claim): boolean => matchesOf([number], quotedClaim(evidence, claim)).size > 0;
  for (const [claim, quoted] of candidates) {
    if (marked.includes(claim)) continue;
    const [reading] = formerReadings(number, quoted);
    if (!reading || [claim, ...marked].some(isPresent)) continue;
    const correction = correctionOf(reading, line);
    const now = typeof correction === "string" ? undefined : correction.now;
    return { claim: claim.id, name: claim.alias ?? claim.id, number: number.written, now };
  }
}

export async function findUnmarked(evidence: Evidence, documents: DocumentFacts[]): Promise<Unmarked[]> {
  const moved = evidence.claims.filter((claim) => isLive(claim) && hasMoved(evidence, claim));
  if (moved.length === 0) return [];
  await evidence.verdicts(moved.map(({ id }) => id));
  const bySpelling = new Map<string, Map<Claim, QuotedClaim>>();
  for (const claim of moved) {
    const quoted = quotedClaim(evidence, claim);
    const old = quoted.former.flat().filter(({ value }) => !quoted.present.some((now) => now.value === value));
    for (const spelling of old.flatMap(({ value }) => spellingsOf(value))) {
      bySpelling.getOrInsert(spelling, new Map()).set(claim, quoted);
    }
  }
  const suspects = documents.filter(({ path, numbers }) =>
    numbers.split(" ").some((digits) => bySpelling.has(significantDigits(digits))) &&
    !HISTORY_FILE.test(path) && evidence.history.writers(path).length === 0
  );
  return suspects.flatMap(({ path }) => {
    const document = openDocument(evidence, path);
    if (document instanceof CockpitError) return [];
    return document.lines.filter(({ text }) => /\d/.test(text)).flatMap((line) => {
      const marked = referencesIn(evidence, line).flatMap(({ claim }) => claim ?? []);
      return numbersOfLine(line.text, document.syntax).filter(isDistinctive).flatMap((number) => {
        const candidates = bySpelling.get(significantDigits(number.written.replace(/e.*/i, ""))) ?? new Map();
        const found = formerValueOf(evidence, number, line.text, candidates, marked);
        return found ? [{ ...placeOf(document, line), ...found }] : [];
      });
    });
  });
}
