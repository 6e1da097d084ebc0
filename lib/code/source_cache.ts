import { hashBytes } from "../base/hash.ts";
import { languageOf } from "./language.ts";
import { parseUnits, type Source } from "./units.ts";

/** Raise it whenever a grammar or the canonical form changes. */
const UNITS_FORMAT = "units-1";

/**
 * The units of a file whose bytes have this SHA-256, parsed only if they were never seen before. Undefined when the
 * file counts whole, or when `readBytes` no longer gives those bytes.
 */
export async function cachedUnits(
  root: string,
  path: string,
  contentHash: string,
  readBytes: () => Uint8Array | undefined = () => readSource(`${root}/${path}`),
): Promise<Source | undefined> {
  const language = languageOf(path);
  if (!language || !/^[0-9a-f]{64}$/.test(contentHash)) return undefined;
  const folder = `${root}/.context/.local/${UNITS_FORMAT}`;
  const entry = `${folder}/${contentHash}.${language}.json`;
  try {
    return JSON.parse(Deno.readTextFileSync(entry)) ?? undefined;
  } catch { /* Never seen, or torn by a writer that is still at work: parse it. */ }
  const bytes = readBytes();
  if (!bytes || await hashBytes(bytes as Uint8Array<ArrayBuffer>) !== contentHash) return undefined;
  const source = await parseUnits(path, bytes);
  try {
    // Not recursive: a read must not create cockpit's folders.
    Deno.mkdirSync(folder);
  } catch { /* It exists, or the write below fails too. */ }
  try {
    Deno.writeTextFileSync(entry, JSON.stringify(source ?? null));
  } catch { /* The next process parses again. */ }
  return source;
}

function readSource(path: string): Uint8Array | undefined {
  try {
    return Deno.readFileSync(path);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}
