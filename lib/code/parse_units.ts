import { languageOf } from "./language.ts";
import type { Source } from "./units.ts";

/** The units of a file, or undefined when it counts whole: it is not source, or it does not parse. */
export async function parseUnits(path: string, bytes: Uint8Array): Promise<Source | undefined> {
  if (!languageOf(path)) return undefined;
  const [{ parse }, { hashUnits }] = await Promise.all([import("./parse.ts"), import("./hash_units.ts")]);
  const syntax = await parse(path, bytes);
  return syntax && hashUnits(syntax);
}
