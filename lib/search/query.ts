import { CockpitError } from "../base/errors.ts";
import { QUERY_CHARS_MAX } from "../base/limits.ts";

export interface Query {
  /** A record must match all of these. */
  terms: { typed: string; pattern: RegExp }[];
  /** The terms one after the other, which ranks a record higher. */
  phrase: RegExp | undefined;
}

const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const JOINT = String.raw`[\s_-]*`;

/** Text as it is compared: without case, Latin accents or full-width forms. */
export function fold(text: string): string {
  if (!/[\u00a0-\uffff]/.test(text)) return text.toLowerCase();
  return text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "").replaceAll("ς", "σ");
}

/** Words, and phrases in double quotes. Nothing in a query is a pattern. */
export function parseQuery(text: string): Query {
  if (text.length > QUERY_CHARS_MAX) {
    throw new CockpitError("too_large", `A query may have ${QUERY_CHARS_MAX} characters`, "Search for a few words");
  }
  const words = [...text.matchAll(/["“]([^"”]+)["”]|[^\s"“”]+/g)]
    .flatMap(([word, quoted]) => quoted ? [quoted.trim()] : wordsOf(word)).filter((word) => fold(word) !== "");
  if (words.length === 0) throw new CockpitError("usage", "The query is empty", "Give one or more words to look for");
  return {
    terms: [...new Set(words)].map((typed) => ({ typed, pattern: new RegExp(patternOf(typed), "g") })),
    phrase: words.length > 1 ? new RegExp(words.map(patternOf).join(JOINT)) : undefined,
  };
}

function wordsOf(typed: string): string[] {
  if (!UNSPACED_SCRIPT.test(typed)) return [typed.replace(/^[('`]+|[)('`,.;:?!]+$/g, "") || typed];
  const segments = new Intl.Segmenter(undefined, { granularity: "word" }).segment(typed);
  return [...segments].filter((segment) => segment.isWordLike).map(({ segment }) => segment);
}

/** `parseThread`, `parse_thread` and `parse-thread` all find one another. */
function patternOf(word: string): string {
  const parts = word.split(/(?<=[\p{L}\p{N}])[\s_-]+(?=[\p{L}\p{N}])|(?<=\p{Ll})(?=\p{Lu})|\s+/u);
  return parts.map((part) => RegExp.escape(fold(part))).join(JOINT);
}
