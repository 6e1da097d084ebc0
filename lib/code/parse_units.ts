import { type Language, languageOf } from "./language.ts";
import type { Syntax } from "./syntax.ts";
import type { Source } from "./units.ts";

/** The units of a file, or undefined when it counts whole: it is not source, or it does not compile. */
export async function parseUnits(path: string, bytes: Uint8Array): Promise<Source | undefined> {
  const language = languageOf(path);
  if (!language) return undefined;
  const [{ parse }, { hashUnits }] = await Promise.all([import("./parse.ts"), import("./hash_units.ts")]);
  const syntax = await parse(path, bytes);
  return syntax && await compiles(syntax, language) ? hashUnits(syntax) : undefined;
}

async function compiles(syntax: Syntax, language: Language): Promise<boolean> {
  if (language === "python") return (await import("./python/errors/compiles.ts")).compiles(syntax);
  return (await import("./javascript/compiles.ts")).compiles(syntax, language);
}
