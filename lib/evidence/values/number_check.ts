import { PAIRED_NUMBERS_MAX } from "../../base/limits.ts";
import { isPreview, isRecord } from "./value.ts";

/** A number as a claim's text states it. */
interface Stated {
  written: string;
  value: number;
  /** Half a unit in its last written place. */
  slack: number;
  kind: "integer" | "decimal" | "percentage";
  signed: boolean;
  bound?: "above" | "below";
}

// A number glued to a name (v1.2, GPT-3.5) or with two dots (1.2.3) is a label, not a result.
const NUMBER =
  /(?<![A-Za-z_\d.]|[A-Za-z]-)((?<!%)[-−+])?(\d{1,3}(?:,\d{3})+(?!\d)|\d+,\d+(?= ?%)|\d+|(?=\.\d))(?:\.(\d+))?(?:e([-+]?\d+))?(?!\.?\d)(\s?(?:%|per ?cent|pp\b))?/gi;
const ABOVE = /(?:[>≥]=?|\b(?:above|over|exceeds?|at least|(?:more|higher|greater) than)|超[过過]|高[于於]|至少)\s*$/i;
const BELOW = /(?:[<≤]=?|\b(?:below|under|within|at most|(?:less|lower|fewer) than)|低[于於]|小[于於])\s*$/i;

function statedNumbers(text: string): Stated[] {
  const plain = text.normalize("NFKC");
  return Array.from(plain.matchAll(NUMBER), (match) => {
    const [written, sign = "", grouped = "", decimals, exponent = "0", percent] = match;
    // "91,2%" has a decimal comma; "1,200" has a thousands mark.
    const [whole, fraction = ""] = percent && /^\d+,\d\d?$/.test(grouped)
      ? grouped.split(",")
      : [grouped.replaceAll(",", ""), decimals];
    const before = plain.slice(Math.max(0, match.index - 20), match.index);
    const isWhole = fraction === "" && Number(exponent) >= 0;
    return {
      written,
      value: Number(`${sign.replace("−", "-")}${whole}.${fraction}0e${exponent}`),
      slack: 0.5 * 10 ** (Number(exponent) - fraction.length),
      kind: percent ? "percentage" : isWhole ? "integer" : "decimal",
      signed: sign !== "",
      bound: ABOVE.test(before) ? "above" : BELOW.test(before) ? "below" : undefined,
    };
  });
}

/** The numbers in a cited value. Text counts when it is one number with a unit, such as "91.2%" or "0,91". */
function citedNumbers(value: unknown): number[] {
  if (typeof value === "number" || typeof value === "bigint") return [Number(value)];
  if (Array.isArray(value)) return value.flatMap(citedNumbers);
  if (isRecord(value)) return Object.values(value).flatMap(citedNumbers);
  // A missing number bears out no figure. pandas writes one as null or an empty cell.
  if (value === null) return [NaN];
  if (typeof value !== "string") return [];
  if (/^[+-]?(nan?|inf|infinity|)$/i.test(value)) return [NaN];
  const decimalComma = /^-?\d+,\d+$/.test(value) ? [Number(value.replace(",", "."))] : [];
  const numbers = statedNumbers(value);
  // In a matched line, such as "accuracy: 0.91 (3 seeds)", only the decimals and percentages are results.
  const results = /^[-+]?[\d,]+ ?\p{L}{0,3}$/u.test(value) ? numbers : numbers.filter(({ kind }) => kind !== "integer");
  return [...decimalComma, ...results.map((number) => number.value)];
}

function differencesAndRatios(numbers: number[]): { differences: number[]; ratios: number[] } {
  const paired = numbers.slice(0, PAIRED_NUMBERS_MAX);
  const pairs = paired.flatMap((a, i) => paired.filter((_, j) => i !== j).map((b) => [a, b] as const));
  return { differences: pairs.map(([a, b]) => a - b), ratios: pairs.flatMap(([a, b]) => [a / b, (a - b) / b]) };
}

function roundsTo(stated: Stated, actual: number): boolean {
  // "Fell by 0.3" states -0.3, so an unsigned number fits either sign.
  return Math.abs((stated.signed ? actual : Math.abs(actual)) - stated.value) <= stated.slack * (1 + 1e-9);
}

function bounds(stated: Stated, actual: number): boolean {
  const scaled = stated.kind === "percentage" && Math.abs(actual) <= 1 ? actual * 100 : actual;
  return stated.bound === "above" ? scaled >= stated.value : stated.bound === "below" && scaled <= stated.value;
}

function agrees(stated: Stated, cited: number[], { differences, ratios }: ReturnType<typeof differencesAndRatios>) {
  // Small integers are too common in prose to vouch for a sentence.
  if (stated.kind === "integer") return Math.abs(stated.value) > 1 && cited.includes(stated.value);
  const fits = (scale: number) => (actual: number) => roundsTo(stated, actual * scale);
  const amounts = [...cited, ...differences];
  if (cited.some((actual) => bounds(stated, actual))) return true;
  if (stated.kind === "decimal") return [...amounts, ...ratios].some(fits(1)) || amounts.some(fits(100));
  // An amount over 1 may be a percentage already; 0.9 is never "1%".
  const percentages = amounts.filter((actual) => Math.abs(actual) > 1 || stated.slack < 0.5);
  return [...amounts, ...ratios].some(fits(100)) || percentages.some(fits(1));
}

/**
 * The decimals and percentages of `text`, as written, when the evidence is numeric and bears out none of them.
 * Empty when one of them is a cited number, rounded, or a difference or ratio of two, or a bound that one meets.
 */
export function unsupportedNumbers(text: string, values: unknown[]): string[] {
  // The number may be in the part that was cut.
  if (values.some(isPreview)) return [];
  const cited = values.flatMap(citedNumbers);
  const stated = statedNumbers(text);
  const derived = differencesAndRatios(cited);
  if (cited.length === 0 || stated.some((number) => agrees(number, cited, derived))) return [];
  return stated.filter(({ kind }) => kind !== "integer").map(({ written }) => written);
}
