// The numbers that a reader sees in a line of Markdown or LaTeX, and where their digits are.

import { CODE_SPAN } from "../../markdown/code_span.ts";
import { numbersIn, type Stated, statementsIn } from "../values/stated_numbers.ts";
import { blank, type Syntax } from "./markers.ts";

export interface LineNumber extends Stated {
  /** It reads as a version, or as the number of a section. It may still be a result, as in "XGBoost 91.0". */
  isName: boolean;
  /** For the deviation in "91.0 ± 0.5", the mean. */
  centre?: LineNumber;
  /** Only its value ties it to `centre`, and another quantity may have that value by chance. */
  mayBeNoDeviation?: true;
  /** It is a deviation that counts in the last decimal place of its mean, as in `\num{0.910(12)}`. */
  isCompact?: true;
  /** Its digits in the line, without sign or exponent. Absent if they cannot be told from others. */
  digits?: { start: number; end: number };
}

const LENGTH = String.raw`-?[\d.]+\s*(?:\\(?:\w*width|\w*height|baselineskip)|(?:pt|em|ex|cm|mm|in)\b(?!\s+[a-z]))`;

/** What holds digits that the reader never sees as a number. */
const UNSEEN: Record<Syntax, RegExp> = {
  latex: new RegExp(
    [
      String
        .raw`\\(?:\w*cite\w*|\w*ref|label|url|input|include\w*|[vh]space|[vh]?phantom|begin|end|(?:text|cell|row|column)?color|(?:resize|scale|raise|rotate|par|color)box)\*?` +
      String.raw`(?:\[[^\]]*\])*\{[^{}]*\}`,
      String.raw`\\multi(?:column|row)\{[^{}]*\}\{[^{}]*\}|\\c(?:mid)?(?:rule|line)(?:\(\w*\))?\{[^{}]*\}`,
      String.raw`(?<=\[|(?:width|height)=)${LENGTH}|(?<![\d.])[\d.]+\\\w*(?:width|height)|\`|https?://\S+`,
    ].join("|"),
    "g",
  ),
  markdown: /^[\s>]*\d+[.)]\s|\]\([^)]*\)|\[[\^@][^\]]*\]|<\/?[a-z][^<>]*>|\{[^{}=]*=[^{}]*\}|https?:\/\/\S+/gi,
};

/** A span of code that holds only a number is that number. Any other is exempt, as in a claim. */
const CODE = new RegExp(CODE_SPAN, "g");
const ONLY_NUMBER = /^[\s\d.,%±+−-]+$/;

const SPELLINGS: [RegExp, string][] = [
  [/\\(?:text)?pm(?![a-z])|&plusmn;|&#177;/gi, "±"],
  [/\\%|\\percent\b/g, "%"],
  [/(?:\}\{)?\\milli\\second\b/g, " ms"],
  [/(?:\}\{)?\\micro\\second\b/g, " µs"],
  [/(?:\}\{)?\\nano\\second\b/g, " ns"],
  [/(?:\}\{)?\\(second|minute|hour)\b/g, " $1"],
  [/(?<=\d)\\(?:mathrm|text\w*)\{e\}\{?([-+]?)\}?\{?(?=\d)/gi, "e$1"],
  [/\{,\}|(?<=(?<![\d.])\d{1,3}(?:\\,\d{3})*)\\,(?=\d{3}(?!\d))/g, ","],
  [/\\times(?![a-z])|\\cdot(?![a-z])|&times;/g, "×"],
  [/\\leq?(?![a-z])|&le;/g, "≤"],
  [/\\geq?(?![a-z])|&ge;/g, "≥"],
  [/&lt;/g, "<"],
  [/&gt;/g, ">"],
  [/\\(?:approx|sim)(?![a-z])/g, "≈"],
  [/&minus;/g, "−"],
  [/(?<=[\d%])-{2,3}|-{2,3}(?=\d)/g, "–"],
  [/&nbsp;|\\[,;: ]|~/g, " "],
  [/\\[a-z]+/gi, " "],
  [/[$}]|(?<=\^)\{|\\!/g, ""],
  [/\*+|(?<![a-z\d])_+|_+(?![a-z\d])|[{`\\]/gi, " "],
  [/[ \t]+/g, " "],
];

/** What comes before the deviation in "91.0 ± 0.5". */
const PLUS_MINUS = /^\s*[a-zµμ]{0,3}[\s(^]*±\s*$/;
/** And in "91.0 (0.5)" or "91.0% accuracy (SD = 0.5)", where a closing bracket must follow. */
const OPENING = /^\s*(?:\(|(?:[a-z]+\s*)?\(\s*(?:±|(?:std|s\.?d)\b\.?\s*[=:]?))\s*$/i;
/** Each number's place takes a search of the line. A line with more is data, whose digits are checked but never rewritten. */
const PLACED_NUMBERS_MAX = 500;
const SIUNITX = /\\(?:num|SI|qty|tablenum)\b/;

/** The line with what is unseen blanked out. Every character keeps its place. */
function visiblePart(line: string, syntax: Syntax): string {
  const withoutCode = syntax === "markdown"
    ? line.replace(CODE, (span, _ticks, code: string) => ONLY_NUMBER.test(code) ? span : blank(span))
    : line;
  return withoutCode.replace(UNSEEN[syntax], blank);
}

function digitsOf({ written }: Stated): string {
  return /[\d.][\d.,'’ ]*/.exec(written)![0].replace(/[.,'’ ]+$/, "");
}

/** Where these digits occur in the line as a whole number, in any of the ways to write their marks. */
function placesOf(digits: string, line: string): { start: number; end: number }[] {
  const marks: Record<string, string> = { ".": "\\.", ",": "(?:,|\\{,\\}|\\\\,)", " ": "(?:\\s|\\\\,|~)" };
  const spelt = digits.replace(/[., ]/g, (mark) => marks[mark]!);
  const whole = new RegExp(String.raw`(?<![\d.]|\d\{,\}|(?<!\\[a-zA-Z]*)[a-zA-Z]-?)${spelt}(?!\.?\d|\{,\}\d)`, "g");
  return Array.from(line.matchAll(whole), (match) => ({ start: match.index, end: match.index + match[0].length }));
}

export function numbersOfLine(line: string, syntax: Syntax): LineNumber[] {
  const visible = visiblePart(line, syntax);
  const plain = SPELLINGS.reduce((text, [spelling, meaning]) => text.replace(spelling, meaning), visible);
  const keyOf = ({ before, written }: Stated): string => `${before}\n${written}`;
  // Reversed, so that `pop` gives those that look alike in their order.
  const stated = Map.groupBy(statementsIn(plain).flatMap(({ numbers }): Stated[] => numbers).reverse(), keyOf);
  const numbers = numbersIn(plain).map((number): LineNumber => {
    const asStated = stated.get(keyOf(number))?.pop();
    return { ...asStated ?? number, isName: !asStated };
  });
  const isSiunitx = SIUNITX.test(line);
  for (const [index, number] of numbers.entries()) {
    const centre = numbers[index - 1];
    const isInBrackets = OPENING.test(number.before) && /^\s*\)/.test(number.after);
    if (centre && isInBrackets && number.kind === "integer" && number.before === "(" && isSiunitx) {
      const { slack, kind } = centre;
      numbers[index] = { ...number, value: number.value * 2 * slack, slack, kind, centre, isCompact: true };
    } else if ((isInBrackets && number.kind !== "integer") || PLUS_MINUS.test(number.before)) {
      number.centre = centre;
      // In a table of percentages, "88 ± 3" is no count.
      if (centre?.kind === "integer" && number.kind === "integer") {
        centre.kind = "decimal";
        number.kind = "decimal";
      }
    }
  }
  for (const [digits, alike] of numbers.length > PLACED_NUMBERS_MAX ? [] : Map.groupBy(numbers, digitsOf)) {
    const places = placesOf(digits, visible);
    if (places.length !== alike.length) continue;
    for (const [index, number] of alike.entries()) number.digits = places[index];
  }
  return numbers;
}

/** Every decimal and percentage of a line, also those that are glued to a word or are in code, and so are not read as results. */
export function hiddenDecimals(line: string): LineNumber[] {
  return numbersIn((line.match(/(?<!\d)\d+(?:\.\d+%?|%)|\.\d+%?/g) ?? []).join(" and ")).map((number) => ({
    ...number,
    isName: true,
  }));
}

/** `digits` written anew for `amount`, with as many decimals and the same marks. */
export function rewriteDigits(digits: string, amount: number, decimals: number): string {
  const [whole, fraction] = Math.abs(amount).toFixed(decimals).split(".") as [string, string?];
  const marks = digits.match(/\D+/g) ?? [];
  const decimalMark = decimals > 0 ? marks.pop() : "";
  const grouped = marks[0] ? whole.replace(/\B(?=(\d{3})+$)/g, () => marks[0]!) : whole;
  const lead = digits.startsWith(".") && whole === "0" ? "" : grouped;
  return `${lead}${decimalMark}${fraction ?? ""}`;
}
