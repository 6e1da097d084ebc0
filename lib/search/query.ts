import { CockpitError } from "../base/errors.ts";
import { QUERY_CHARS_MAX } from "../base/limits.ts";

export interface Term {
  typed: string;
  /** Finds the term in folded text. */
  pattern: RegExp;
}

export interface Query {
  /** A record must match all of these. */
  terms: Term[];
  /** The terms one after the other, which ranks a record higher. */
  phrase: RegExp | undefined;
}

const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const NON_ASCII = /[\u00a0-\uffff]/;
const ACCENTS = /[\u0300-\u036f]/g;
/** A phrase in straight or curly quotes, an ADR's label written with a space, or a word. */
const TOKEN = /["“](?<quoted>[^"”]+)["”]|adr \d{1,3}(?!\S)|[^\s"“”]+/gi;
const PUNCTUATION_AROUND = /^[('`]+|[)('`,.;:?!]+$/g;
/** Where a word divides: at a separator between letters or digits, before a capital, or at a space. */
const BETWEEN_PARTS = /(?<=[\p{L}\p{N}])[\s_-]+(?=[\p{L}\p{N}])|(?<=\p{Ll})(?=\p{Lu})|\s+/u;
/** What may stand between those parts in a record. */
const SEPARATOR = String.raw`[\s_-]*`;
const ADR_LABEL = /^adr[ _-]?(\d{1,6})$/i;

export function isAscii(text: string): boolean {
  return !NON_ASCII.test(text);
}

/** Text as it is compared: without case, Latin accents or full-width forms. */
export function fold(text: string): string {
  if (isAscii(text)) return text.toLowerCase();
  return text.normalize("NFKD").toLowerCase().replace(ACCENTS, "").replaceAll("ς", "σ");
}

/** The number in an ADR's label, however it is written: `ADR-002`, `adr-2` or `ADR 2`. */
export function adrNumber(text: string): number | undefined {
  const digits = ADR_LABEL.exec(text)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** Words, and phrases in double quotes. Nothing in a query is a pattern. */
export function parseQuery(text: string): Query {
  if (text.length > QUERY_CHARS_MAX) {
    throw new CockpitError("too_large", `A query may have ${QUERY_CHARS_MAX} characters`, "Search for a few words");
  }
  const words = [...text.matchAll(TOKEN)].flatMap(wordsOf).filter((word) => fold(word) !== "");
  if (words.length === 0) throw new CockpitError("usage", "The query is empty", "Give one or more words to look for");
  return {
    terms: [...new Set(words)].map((typed) => ({ typed, pattern: new RegExp(patternOf(typed), "g") })),
    phrase: words.length > 1 ? new RegExp(words.map(patternOf).join(SEPARATOR)) : undefined,
  };
}

function wordsOf(token: RegExpExecArray): string[] {
  const quoted = token.groups?.quoted;
  if (quoted) return [quoted.trim()];
  const typed = token[0];
  // A word that is all punctuation is looked for as it is.
  if (!UNSPACED_SCRIPT.test(typed)) return [typed.replace(PUNCTUATION_AROUND, "") || typed];
  const segments = new Intl.Segmenter(undefined, { granularity: "word" }).segment(typed);
  return [...segments].filter((segment) => segment.isWordLike).map(({ segment }) => segment);
}

/** `parseThread`, `parse_thread` and `parse-thread` all find one another, as do `ADR-2` and `ADR-002`. */
function patternOf(word: string): string {
  const number = adrNumber(word);
  // An ADR's id, such as adr-2k7m9xq4, is not its label.
  if (number !== undefined) return `adr${SEPARATOR}0*${number}(?![0-9a-z])`;
  return word.split(BETWEEN_PARTS).map((part) => RegExp.escape(fold(part))).join(SEPARATOR);
}
