// The numbers in a sentence, with what the words around them say about each.

import { CODE_SPAN } from "../../markdown/code_span.ts";
import { type DecimalMark, decimalMarkOf, isAmbiguous, plainSpelling } from "./notation.ts";

/** A number as a text states it. */
export interface Stated {
  /** With its sign and percent sign. */
  written: string;
  value: number;
  /** How far a value may lie from it and still round to it. */
  slack: number;
  kind: "integer" | "decimal" | "percentage";
  signed: boolean;
  /** The text on each side of it, as far as the next number. */
  before: string;
  after: string;
  bound?: "above" | "below";
}

/** One number, a range such as "0.8–0.9", or a centre and a spread such as "0.9 ± 0.1". */
export type Statement =
  | { form: "single"; numbers: [Stated] }
  | { form: "range" | "spread"; numbers: [Stated, Stated] };

const CONTEXT_CHARS = 60;

// A number glued to a name (v1.2, GPT-3.5, mAP@0.5) is part of that name.
const NUMBER =
  /(?<![A-Za-z_\d.@#]|[A-Za-z]-)((?<!%)[-−+])?([1-9]\d{0,2}(?:['’ ]\d{3})+[.,]\d+|\d+(?:[.,]\d+)*|\.\d+)(e[-+]?\d+)?(\s?(?:%|per ?cent|pp\b))?/gi;
/** A comma that can be neither a thousands mark nor a decimal one, as in "0.5,0.7". */
const LIST_COMMA = /,(?=(?:\d\d?|\d{4,})\.\d)|,(?<=(?:\.\d\d?|\.\d{4,20}|\b0\.\d{3}),)/g;
const POWER_OF_TEN = /(?<=\d)\s?[x×·*]\s?10(?:\^|(?=[⁻⁰¹²³⁴-⁹]))([-−⁻]?[\d⁰¹²³⁴-⁹]+)/g;
const CODE_URL_OR_PATH = new RegExp(
  String.raw`${CODE_SPAN}|\bhttps?://\S+|\b[a-z]\w*/[\w./-]{0,300}\.[a-z]{2,5}\b`,
  "g",
);

const ABOVE =
  /(?:[>≥]=?|\b(?:above|over|exceed(?:s|ed)?|at least|(?:more|higher|greater|larger) than)|超[过過]|高[于於]|至少)\s*$/i;
const BELOW = /(?:[<≤]=?|\b(?:below|under|within|at most|(?:less|lower|fewer|smaller) than)|低[于於]|小[于於])\s*$/i;
const NEGATED = /(?:\b(?:no|not|never)|n't)\s+(?:\w+\s+){1,2}$|[不未]\S\S\s*$/i;
const ROUGHLY = /(?:[~≈约約]|\b(?:about|around|roughly|approx(?:imately|\.)?|nearly|almost))\s*$/i;

/** Words after which a number names a thing. */
const NAMING_WORD =
  /(?:\b(?:versions?|release|section|sec\.|chapter|table|figure|fig\.|eq\.|equation|appendix|issue|arxiv:?|rfc)|§)\s*$/i;
const PRODUCT = new RegExp(
  `\\b(?:${
    "python|node(?:\\.?js)?|deno|bun|java|jdk|go|rust|ruby|julia|r|php|perl|swift|kotlin|scala|typescript|gcc|clang|" +
    "cuda|cudnn|(?:py)?torch|tensorflow|jax|keras|numpy|scipy|pandas|sklearn|scikit-learn|transformers|pytest|django|" +
    "react|git|postgres(?:ql)?|mysql|sqlite|ubuntu|debian|macos|ios|android|linux|windows|http|tls|oauth|apache|" +
    "gpt|llama|claude|sonnet|opus|haiku|gemini|gemma|qwen|mistral|phi|deepseek|diffusion|xgboost|lightgbm|spacy|opencv"
  })\\s(?:[<>=]=\\s?)?$`,
  "i",
);
/** A name that the list above lacks, as in "passes on Fedora 40.1". Metrics are mostly written in one case. */
const PROPER_NAME = /\b(?:with|under|using|since|(?:pass(?:es)?|runs?|works?|builds?) on) [A-Z][a-z]+ $/;
const UNIT = /^\s?(?:[x×±]|[nµμm]?s|sec\w*|min\w*|h|hours?|[kmgt]i?b|times|points?)(?![a-z])/i;

/** Whether it is a version, the number of a section, a confidence level or the like, and so no result. */
function isName({ kind, value, written, before, after }: Stated): boolean {
  if (kind === "percentage") return /^\s*(?:CI\b|confidence|credible)/i.test(after);
  if (NAMING_WORD.test(before) || /^(?:st|nd|rd|th)\b|^\.x\b/.test(after)) return true;
  if (/^\d+,\d+$/.test(written) && kind === "decimal") {
    const isPair = /[([]$/.test(before) && /^[)\]]/.test(after);
    return isPair || /\b(?:seeds|folds|layers|epochs|steps|runs|gpus|lines|rows|columns|classes)\s$/i.test(before);
  }
  // The size in a model's name, as in "Qwen 2.5 1.5B".
  if (/^B\b(?! (?:param|token|row|example))/.test(after)) return true;
  // "sklearn 0.91" and "pandas 3.2 s" are results.
  if (value < 1 || !/^\d\d?(?:\.\d\d?)?$/.test(written) || UNIT.test(after)) return false;
  return PRODUCT.test(before) || (kind === "decimal" && PROPER_NAME.test(before));
}

function boundOf(before: string, after: string): Stated["bound"] {
  if (/^\+(?!\/?-)|^ or (?:more|higher|above)\b/i.test(after)) return "above";
  if (/^ or (?:less|lower|fewer|below)\b/i.test(after)) return "below";
  // An arrow, as in "0.5 -> 0.9", is no bound.
  if (/[-=]>\s*$/.test(before)) return undefined;
  if (!ABOVE.test(before) && !BELOW.test(before)) return undefined;
  return ABOVE.test(before) !== NEGATED.test(before) ? "above" : "below";
}

/** In a sentence 1,200 is a count and 1.200 a decimal, but no percentage runs to thousands. */
function markInSentence(digits: string, isPercentage: boolean): DecimalMark {
  if (!isAmbiguous(digits)) return decimalMarkOf(digits) ?? ".";
  return isPercentage && digits.includes(",") ? "," : ".";
}

function statedAt(match: RegExpExecArray, before: string, after: string): Stated | undefined {
  const [written, sign = "", digits = "", exponent = "e0", percent] = match;
  const mark = markInSentence(digits, !!percent);
  const plain = plainSpelling(digits.replace(/^0+(?=\d)/, ""), mark);
  // What is left is a version, a date or a list: 1.2.3 or 1,2,3.
  if (plain === undefined) return undefined;
  const [whole = "", fraction = ""] = plain.split(".");
  const power = Number(exponent.slice(1));
  const plainKind = fraction === "" && power >= 0 ? "integer" : "decimal";
  const roundZeros = fraction === "" && ROUGHLY.test(before) ? /(?<=\d)0*$/.exec(whole)![0].length : 0;
  return {
    written,
    value: Number(`${sign.replace("−", "-")}${plain}${exponent}`),
    slack: 0.5 * 10 ** (power - fraction.length + roundZeros),
    kind: percent ? "percentage" : plainKind,
    signed: sign !== "",
    before,
    after,
    bound: boundOf(before, after),
  };
}

/** Every number in any text, such as a line that a program printed. */
export function numbersIn(text: string): Stated[] {
  const plain = text.replace(POWER_OF_TEN, (_, power: string) => `e${power.normalize("NFKC").replace("−", "-")}`)
    .normalize("NFKC").replace(/\+\/?-|\\pm\b/g, "±").replace(LIST_COMMA, ", ");
  const matches = [...plain.matchAll(NUMBER)];
  const endOf = (match: RegExpExecArray | undefined): number => match ? match.index + match[0].length : 0;
  return matches.flatMap((match, index) => {
    const before = plain.slice(Math.max(endOf(matches[index - 1]), match.index - CONTEXT_CHARS), match.index);
    const after = plain.slice(endOf(match), matches[index + 1]?.index).slice(0, CONTEXT_CHARS);
    return statedAt(match, before, after) ?? [];
  });
}

function formOf(first: Stated, second: Stated): Statement["form"] {
  if (first.after !== second.before) return "single";
  const between = first.after.replace(UNIT, (unit) => unit.includes("±") ? unit : "").trim();
  if (/^\(?±$/.test(between)) return "spread";
  // "From 0.7 to 0.9" tells of a change, and both ends must be real.
  const isChange = /\bfrom\s*$/i.test(first.before) && !/\b(?:rang|var[yi])\w* from\s*$/i.test(first.before);
  const isFromTo = /^(?:[-–—~]|to)$/.test(between) && !isChange;
  const isBetween = between === "and" && /(?<!difference )\bbetween\s*$/i.test(first.before);
  const isRange = isFromTo || isBetween;
  return isRange && first.value < second.value ? "range" : "single";
}

/** What a claim's text states in numbers. Code spans, addresses, versions and other names are left out. */
export function statementsIn(text: string): Statement[] {
  const numbers = numbersIn(text.replace(CODE_URL_OR_PATH, "…")).filter((number) => !isName(number));
  const statements: Statement[] = [];
  for (let index = 0; index < numbers.length; index++) {
    const first = numbers[index]!;
    const second = numbers[index + 1];
    const form = second ? formOf(first, second) : "single";
    if (form === "single") {
      statements.push({ form, numbers: [first] });
      continue;
    }
    // In "89–93%" and "1.5 ± 0.2 s", what follows the pair belongs to both numbers.
    const kind = second!.kind === "percentage" ? second!.kind : first.kind;
    statements.push({ form, numbers: [{ ...first, kind, after: second!.after }, second!] });
    index++;
  }
  return statements;
}
