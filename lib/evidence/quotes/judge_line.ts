// The verdict on each marker of one line.

import { shortList } from "../../base/fit.ts";
import { didYouMean } from "../../base/suggest.ts";
import type { Claim } from "../claims/claim_record.ts";
import type { Evidence } from "../evidence.ts";
import { showReasons } from "../verdicts/verdict.ts";
import { LineComparison } from "./compare_line.ts";
import { type Correction, correctionOf } from "./corrections.ts";
import { type Document, placeOf, type Reference, referencesIn } from "./find_quotes.ts";
import { fileProblem, includedFiles } from "./included_files.ts";
import { hiddenDecimals, type LineNumber, numbersOfLine } from "./line_numbers.ts";
import { macrosUsedIn } from "./macros.ts";
import type { DocumentLine } from "./markers.ts";
import { type QuotedClaim, quotedClaim } from "./quantities.ts";
import type { Quote } from "./quote.ts";
import { formerReadings, linkDeviations, matchesOf, type Mismatch } from "./readings.ts";

export interface JudgedQuote {
  quote: Quote;
  /** What would put a wrong quote right. There are none unless every one of its numbers is beyond doubt. */
  corrections: Correction[];
}

type Finding = Pick<Quote, "status" | "message"> & { corrections?: Correction[] };
type Known = Reference & { claim: Claim; quoted: QuotedClaim };

function showValues({ present }: QuotedClaim): string {
  const values = present.filter(({ rank }) => rank === "stated").map(({ value }) => Number(value.toPrecision(6)));
  return shortList(values.map(String), 4);
}

function wrongNumbers(mismatches: Mismatch[], { quoted }: Known, line: DocumentLine): Finding {
  const outcomes = mismatches.map((mismatch) => correctionOf(mismatch, line.text));
  const says = `it says ${shortList(mismatches.map(({ number }) => number.written), 4)}`;
  const doubt = outcomes.find((outcome) => typeof outcome === "string");
  if (doubt) return { status: "wrong", message: `${says}, and the claim has ${showValues(quoted)}; ${doubt}` };
  const corrections = outcomes as Correction[];
  const message = `${says}, and should say ${corrections.map(({ now }) => now).join(", ")}`;
  return { status: "wrong", message, corrections };
}

/**
 * The numbers that each marker applies to. Markers in the middle of a line each take what precedes them. Markers at its
 * end take one number each, in order, if that fits; then two values that have changed places are noticed.
 */
function scopesOf(numbers: LineNumber[], known: Known[]): LineNumber[][] {
  const places = [...new Set(known.map(({ marker }) => marker.at))];
  const segments = known.map(({ marker: { at } }) => {
    const from = places[places.indexOf(at) - 1] ?? 0;
    const to = at === places.at(-1) ? Infinity : at;
    return numbers.filter(({ digits }) => !digits || (digits.start >= from && digits.start < to));
  });
  if (places.length > 1 && segments.every(({ length }) => length > 0)) return segments;
  const fits = (number: LineNumber, { quoted }: Known): boolean =>
    matchesOf([number], quoted).size + formerReadings(number, quoted).length > 0;
  const results = numbers.filter((number) => !number.centre && known.some((each) => fits(number, each)));
  const isInOrder = known.length > 1 && results.length === known.length &&
    results.every((number, index) => fits(number, known[index]!));
  const othersOf = (index: number): LineNumber[] => isInOrder ? results.toSpliced(index, 1) : [];
  return known.map((_, index) => numbers.filter((it) => !othersOf(index).includes(it.centre ?? it)));
}

/** The first marker whose claim's values all come before that of the marker ahead of it. */
function firstOutOfOrder(numbers: LineNumber[], known: Known[], matches: LineNumber[][]): Known | undefined {
  let position = 0;
  for (const [index, each] of known.entries()) {
    const places = matches[index]!.filter(({ centre }) => !centre).map((number) => numbers.indexOf(number));
    if (places.length === 0) continue;
    const next = places.find((place) => place >= position);
    if (next === undefined) return each;
    position = next;
  }
}

/** A sentence may be wrapped so that its number is on another line than its marker. */
function numberNearby({ lines, syntax }: Document, line: DocumentLine, quoted: QuotedClaim): Finding | undefined {
  for (const near of [lines[line.number - 2], lines[line.number]]) {
    if (!near || near.markers.length > 0) continue;
    const numbers = numbersOfLine(near.text, syntax).filter(({ kind }) => kind !== "integer");
    const isOurs = matchesOf(numbers, quoted).size > 0 || numbers.some((it) => formerReadings(it, quoted).length > 0);
    if (isOurs) return { status: "wrong", message: `its number is on line ${near.number}; move the marker there` };
  }
  if (line.text.trim() !== "") return undefined;
  return { status: "wrong", message: "the marker is alone; put it at the end of the line that has the number" };
}

/** The verdict on a line that gives the claim's number through a macro. */
async function numberInMacro(evidence: Evidence, line: DocumentLine, known: Known): Promise<Finding | undefined> {
  let finding: Finding | undefined;
  for (const { name, path, line: definition, numbers } of await macrosUsedIn(evidence.session, line.text)) {
    // A definition that has the marker is judged as a line of its own.
    const isMarked = referencesIn(evidence, definition).some(({ claim }) => claim === known.claim);
    const old = numbers.find((number) => formerReadings(number, known.quoted).length > 0);
    if (old && !isMarked) {
      const message = `${name} says ${old.written}; put the marker on its definition, ${path}:${definition.number}`;
      return { status: "wrong", message };
    }
    if (isMarked || matchesOf(numbers, known.quoted).size > 0) finding = { status: "valid" };
  }
  return finding;
}

/** The problem, if any, of a line that shows neither a value of the claim nor a file. */
function withoutNumber(document: Document, line: DocumentLine, { named, claim, quoted }: Known): Finding | undefined {
  const hidden = hiddenDecimals(line.text);
  if (matchesOf(hidden, quoted).size > 0) return undefined;
  const old = hidden.find((number) => formerReadings(number, quoted).length > 0);
  if (old) return { status: "wrong", message: `it says ${old.written}, and the claim has ${showValues(quoted)}` };
  const hasValues = quoted.present.length > 0;
  const nearby = hasValues ? numberNearby(document, line, quoted) : undefined;
  if (nearby || named === claim) return nearby;
  return { status: "stale", message: `it was replaced by ${claim.id}; if the line still holds, name that one` };
}

async function claimFinding(evidence: Evidence, claim: Claim): Promise<Finding> {
  const verdict = await evidence.verdict(claim.id);
  if (verdict.status === "retracted") return { status: "stale", message: "the claim was retracted" };
  if (verdict.status === "valid" || verdict.status === "archived") return { status: "valid" };
  return { status: verdict.status, message: showReasons(verdict) };
}

function unknownClaim({ claims }: Evidence, name: string): Finding {
  const names = claims.filter(({ retracted }) => !retracted).map(({ id, alias }) => alias ?? id);
  return { status: "wrong", message: `there is no such claim. ${didYouMean(name, names)}`.trim() };
}

export async function judgeLine(evidence: Evidence, document: Document, line: DocumentLine): Promise<JudgedQuote[]> {
  const references = referencesIn(evidence, line);
  const findings = new Map<Reference["marker"], Finding>();
  const known: Known[] = [];
  for (const { claim, marker, named } of references) {
    findings.set(marker, claim ? await claimFinding(evidence, claim) : unknownClaim(evidence, marker.name));
    if (claim) known.push({ claim, marker, named, quoted: quotedClaim(evidence, claim) });
  }
  const numbers = numbersOfLine(line.text, document.syntax);
  const included = includedFiles(evidence, document, line.text);
  linkDeviations(numbers, line.text, known.map(({ quoted }) => quoted));
  const scopes = scopesOf(numbers, known);
  const matches = known.map(({ quoted }, index) => [...matchesOf(scopes[index]!, quoted).keys()]);
  const checked = new Set(matches.flat());

  /** What else is wrong with a line that has no wrong number. */
  async function otherProblem(each: Known, hasNumber: boolean): Promise<Finding | undefined> {
    const citations = evidence.claimJudge.supportingEvidence(each.claim);
    const problem = await fileProblem(evidence, citations, included, hasNumber);
    if (problem || hasNumber || included.length > 0) return problem;
    return withoutNumber(document, line, each);
  }

  for (const [index, each] of known.entries()) {
    if (findings.get(each.marker)!.status === "stale") continue;
    const others = new Set(matches.toSpliced(index, 1).flat());
    const { matches: matched, mismatches } = new LineComparison(scopes[index]!, each.quoted, others);
    // If the claim's number is elsewhere, the line's own numbers are someone else's, and must not be rewritten.
    const isAbsent = matched.size === 0 && mismatches.every(({ number }) => !formerReadings(number, each.quoted)[0]);
    const inMacro = isAbsent && document.syntax === "latex" ? await numberInMacro(evidence, line, each) : undefined;
    if (inMacro?.status === "wrong") findings.set(each.marker, inMacro);
    if (inMacro && (inMacro.status === "wrong" || included.length === 0)) continue;
    for (const { number } of mismatches) checked.add(number);
    let problem: Finding | undefined;
    if (mismatches.length === 0) problem = await otherProblem(each, matched.size > 0);
    else {
      const nearby = isAbsent ? numberNearby(document, line, each.quoted) : undefined;
      problem = nearby ?? wrongNumbers(mismatches, each, line);
    }
    if (problem) findings.set(each.marker, problem);
  }
  const isRight = findings.values().every(({ status }) => status === "valid" || status === "unverified");
  const misplaced = isRight ? firstOutOfOrder(numbers, known, matches) : undefined;
  if (misplaced) {
    const message = "the numbers are not in the order of the markers; swap whichever are the wrong way round";
    findings.set(misplaced.marker, { status: "wrong", message });
  }
  const unchecked = numbers.filter((it) => it.kind !== "integer" && !it.isName && !checked.has(it));
  return references.map(({ marker, claim }) => {
    const { corrections = [], ...finding } = findings.get(marker)!;
    const quote = { ...placeOf(document, line), claim: claim?.id ?? marker.name, name: marker.name, ...finding };
    const isListed = finding.status === "valid" && unchecked.length > 0;
    return { quote: isListed ? { ...quote, unchecked: unchecked.map(({ written }) => written) } : quote, corrections };
  });
}
