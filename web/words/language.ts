import { storedSignal } from "../data/stored.ts";

export const LANGUAGES = { "en": "English", "zh-Hans": "简体中文", "zh-Hant": "繁體中文" } as const;
export type Language = keyof typeof LANGUAGES;

export const language = storedSignal<Language>("language", browserLanguage());

function browserLanguage(): Language {
  const { language, script } = new Intl.Locale(navigator.language).maximize();
  if (language !== "zh") return "en";
  return script === "Hant" ? "zh-Hant" : "zh-Hans";
}

/** One phrase in each language, side by side, so that none can lack a translation. */
type Phrase = readonly [english: string, simplified: string, traditional: string];
type Table = Record<string, Phrase | ((...args: never[]) => Phrase)>;
type Translated<T> = {
  readonly [Key in keyof T]: T[Key] extends (...args: infer A) => Phrase ? (...args: A) => string : string;
};

/** Each member reads in the current language, and a component that reads one renders again when that changes. */
export function phrases<T extends Table>(table: T): Translated<T> {
  const pick = (phrase: Phrase) => phrase[Object.keys(LANGUAGES).indexOf(language.value)] ?? phrase[0];
  const members = Object.entries(table).map(([key, entry]) => [
    key,
    typeof entry === "function" ? { value: (...args: never[]) => pick(entry(...args)) } : { get: () => pick(entry) },
  ]);
  return Object.create(null, Object.fromEntries(members));
}

/** The phrase for a word that the server sent; the word itself where a newer version brought one that we lack. */
export function phraseFor(table: object, word: string): string {
  return Reflect.get(table, word) ?? word.replaceAll("_", " ");
}

/** For the English phrase: "1 claim", "2,000 claims". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
