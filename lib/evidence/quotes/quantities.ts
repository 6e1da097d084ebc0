// The numbers that a document may quote of a claim, now and in its earlier versions.

import { citedValue, claimsUnder } from "../claims/cited_values.ts";
import { type Citation, type Claim, hasSelector } from "../claims/claim_record.ts";
import type { Evidence } from "../evidence.ts";
import { type CitedNumber, groupsOf, numbersOf } from "../values/cited_numbers.ts";
import { inUnitOf, roundsTo, type Unit } from "../values/rounding.ts";
import { type Stated, statementsIn } from "../values/stated_numbers.ts";

export interface Quantity {
  /** The same in every version of the claim, such as "acc mean". */
  role: string;
  value: number;
  unit: Unit;
  /** It says how far the values lie from their mean. */
  isSpread?: boolean;
  /**
   * - `stated`: the claim's text states it; or the text states no value, and this is one, or a mean.
   * - `main`: any other value that is alone, or a mean with its deviation.
   * - `minor`: one seed of many, a median and the like. A line may give it as well as the others, but not instead.
   */
  rank: "stated" | "main" | "minor";
  /** For a number that only the claim's text has, its rounding error. A quote cannot be more exact. */
  slack?: number;
}

export interface QuotedClaim {
  present: Quantity[];
  /** For each earlier version, newest first, what was not minor. */
  former: Quantity[][];
  /** The numbers of its text, its settings among them, which a line may repeat. */
  words: Stated[];
}

/** The factor by which `quantity` rounds to `stated`, such as 100 for a percentage; undefined if none does. */
export function factorOf(stated: Stated, { value, unit, slack = 0 }: Quantity): number | undefined {
  // "1 of the models" is not 0.9, rounded.
  if (stated.kind === "integer" && Math.abs(stated.value) <= 1 && !Number.isInteger(value)) return undefined;
  const actual = inUnitOf(stated, value, unit).find((scaled) => roundsTo(stated, scaled));
  if (actual === undefined) return undefined;
  const factor = value === 0 ? 1 : actual / value;
  return slack * factor <= stated.slack * (1 + 1e-9) ? factor : undefined;
}

function seriesQuantities(name: string, numbers: CitedNumber[]): Quantity[] {
  const unit = { name, isPercentage: numbers[0]!.isPercentage };
  if (numbers.length === 1) return [{ role: name, value: numbers[0]!.value, unit, rank: "main" }];
  const groups = groupsOf(numbers).flatMap(({ centres, deviations, margins }, group): Quantity[] => {
    const quantity = (kind: string, value: number, index: number): Quantity => {
      return { role: `${name} ${kind} ${group}.${index}`, value, unit, rank: group + index === 0 ? "main" : "minor" };
    };
    return [
      ...centres.map((value, index) => quantity("centre", value, index)),
      ...[...deviations, ...margins].map((value, index) => ({ ...quantity("spread", value, index), isSpread: true })),
    ];
  });
  const members = numbers.map(({ value }, index): Quantity => ({
    role: `${name} #${index}`,
    value,
    unit,
    rank: "minor",
  }));
  return [...groups, ...members];
}

function citedQuantities({ history }: Evidence, citations: Citation[]): Quantity[] {
  const numbers = citations.filter(hasSelector).flatMap((citation) => numbersOf(citedValue(history, citation)));
  const known = numbers.filter(({ ambiguous }) => !ambiguous);
  return [...Map.groupBy(known, ({ name }) => name)].flatMap(([name, series]) => seriesQuantities(name, series));
}

function withFirstValues(citations: Citation[]): Citation[] {
  return citations.map((citation) => ({ ...citation, ...citation.first }));
}

/** What a claim's text says of its cited quantities. */
type TextReading = {
  /** The roles of the quantities that it states. */
  statedRoles: Set<string>;
  /** The roles of those that it shows to be shares of 1, by giving them as percentages. */
  shares: Set<string>;
  /** The results that it states and that no cited value explains. */
  ownNumbers: Quantity[];
};

/** The cited quantity that a number of the text most likely states. */
function bestFit(stated: Stated, isSpread: boolean, quantities: Quantity[]): Quantity | undefined {
  // "Over 4 seeds" states no mean of 4.2.
  const isSmallCount = stated.kind === "integer" && !isSpread && stated.value < 10;
  const fitting = quantities.filter((it) => factorOf(stated, it) && (!isSmallCount || it.value % 1 === 0));
  const order = (it: Quantity): number => Number(it.rank === "minor") + 2 * Number(!!it.isSpread !== isSpread);
  return fitting.sort((a, b) => order(a) - order(b))[0];
}

/** `countsAreResults` is for a claim that cites no number and no file, such as "All 486 tests pass". */
function readText(text: string, quantities: Quantity[], settings: string[], countsAreResults: boolean): TextReading {
  const reading: TextReading = { statedRoles: new Set(), shares: new Set(), ownNumbers: [] };
  for (const { form, numbers } of statementsIn(text)) {
    for (const [place, stated] of numbers.entries()) {
      if (stated.bound || form === "range" || settings.includes(stated.written)) continue;
      const isSpread = form === "spread" && place === 1;
      const isCount = stated.kind === "integer" && !isSpread;
      const best = bestFit(stated, isSpread, quantities);
      if (best) {
        reading.statedRoles.add(best.role);
        if (stated.kind === "percentage" && factorOf(stated, best)! > 1) reading.shares.add(best.role);
      } else if (!isCount || countsAreResults) {
        const unit = { isPercentage: stated.kind === "percentage" };
        const role = `text #${reading.ownNumbers.length}`;
        reading.ownNumbers.push({ role, value: stated.value, unit, isSpread, rank: "stated", slack: stated.slack });
      }
    }
  }
  return reading;
}

/** The quantities of one version of a claim. The text was written for the first values, so it is read against those. */
function quantitiesOf(evidence: Evidence, text: string, citations: Citation[]): Quantity[] {
  const cited = citedQuantities(evidence, citations);
  const first = citations.some(({ first }) => first) ? citedQuantities(evidence, withFirstValues(citations)) : cited;
  const settings = citations.flatMap(({ shown }) => shown?.set ?? []);
  const countsAreResults = cited.length === 0 && citations.every(({ path }) => path === undefined);
  const { statedRoles, shares, ownNumbers } = readText(text, first, settings, countsAreResults);
  const statesNone = statedRoles.size + ownNumbers.length === 0;
  const isStated = ({ role, rank }: Quantity): boolean => statesNone ? rank === "main" : statedRoles.has(role);
  const statedCentres = cited.filter((it) => isStated(it) && !it.isSpread).map(({ role }) => role);
  // Beside a stated standard error, the deviation is only one more statistic.
  const hasStatedSpread = cited.some((it) => isStated(it) && it.isSpread) && statedCentres.length > 0;
  const rankOf = (it: Quantity): Quantity["rank"] => {
    if (isStated(it)) return "stated";
    return it.isSpread && hasStatedSpread ? "minor" : it.rank;
  };
  const unitOf = ({ role, unit }: Quantity): Unit => shares.has(role) ? { ...unit, isShare: true } : unit;
  return [...cited.map((it) => ({ ...it, rank: rankOf(it), unit: unitOf(it) })), ...ownNumbers];
}

/** The claim, then the one that it replaced, and so on. */
function versionsOf({ log }: Evidence, claim: Claim): Claim[] {
  const versions = new Set([claim]);
  for (const { replaces } of versions) if (replaces && log.claims[replaces]) versions.add(log.claims[replaces]);
  return [...versions];
}

/** Judge the claim first: its verdict decides which of its citations are the present ones. */
export function quotedClaim(evidence: Evidence, claim: Claim): QuotedClaim {
  return evidence.session.once(knownClaims).getOrInsertComputed(claim.id, () => readClaim(evidence, claim));
}

function knownClaims(): Map<string, QuotedClaim> {
  return new Map();
}

function readClaim(evidence: Evidence, claim: Claim): QuotedClaim {
  const { log, claimJudge } = evidence;
  const supporting = [claim, ...claimsUnder(log, claim)].flatMap((each) => claimJudge.supportingEvidence(each));
  const former = versionsOf(evidence, claim).flatMap((version) => {
    const under = claimsUnder(log, version).flatMap(({ evidence }) => evidence);
    const renewals = [version.evidence, ...log.formerEvidence[version.id] ?? []].map((own) => [...own, ...under]);
    const sets = [...renewals, withFirstValues(renewals[0]!)];
    return [...new Map(sets.map((set) => [JSON.stringify(set.map(({ value }) => value)), set])).values()]
      .map((citations) => quantitiesOf(evidence, version.text, citations).filter(({ rank }) => rank !== "minor"));
  });
  return {
    present: quantitiesOf(evidence, claim.text, supporting),
    former,
    words: statementsIn(claim.text.replaceAll("`", " ")).flatMap(({ numbers }): Stated[] => numbers),
  };
}

/** What has taken the place of a former quantity. A claim of one number may have changed its key, or gained seeds. */
export function successorOf(old: Quantity, version: Quantity[], present: Quantity[]): Quantity | undefined {
  const peers = (all: Quantity[]): Quantity[] =>
    all.filter(({ rank, isSpread }) => rank === "stated" && !!isSpread === !!old.isSpread);
  const before = peers(version);
  const now = peers(present);
  if (before.length === 1 && before[0] === old && now.length === 1) return now[0];
  return present.find(({ role }) => role === old.role);
}
