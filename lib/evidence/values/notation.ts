// Numbers as people and spreadsheets write them: 1,234.5 and 1.234,5 and 1 234,5.

export type DecimalMark = "." | ",";

const NOTATIONS: Record<DecimalMark, RegExp> = {
  ".":
    /^[-+−]?(?:(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[,'’\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?$/i,
  ",": /^[-+−]?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,\d+)?(?:e[-+]?\d+)?$/i,
};

/** `text` as JavaScript writes numbers, if it is a number with this decimal mark. Trailing zeros are kept. */
export function plainSpelling(text: string, mark: DecimalMark): string | undefined {
  if (!NOTATIONS[mark].test(text)) return undefined;
  const thousandsMarks = mark === "." ? /[,'’\s]/g : /[.'’\s]/g;
  return text.replace(thousandsMarks, "").replace(",", ".").replace("−", "-");
}

/** The decimal mark under which alone `text` is a number: "," for 0,912, and neither for 12 or 1,234. */
export function decimalMarkOf(text: string): DecimalMark | undefined {
  const marks = ([".", ","] as const).filter((mark) => NOTATIONS[mark].test(text));
  return marks.length === 1 ? marks[0] : undefined;
}

/** Whether the one mark in `text` may stand for thousands or for decimals, as in 1,234. */
export function isAmbiguous(text: string): boolean {
  return /^[-+−]?[1-9]\d{0,2}[.,]\d{3}$/.test(text);
}

/** The number that `text` is. `usualMark` settles an ambiguous one, which otherwise gives undefined. */
export function readNumber(text: string, usualMark?: DecimalMark): number | undefined {
  const mark = isAmbiguous(text) ? usualMark : decimalMarkOf(text) ?? ".";
  const plain = mark && plainSpelling(text, mark);
  return plain === undefined ? undefined : Number(plain);
}
