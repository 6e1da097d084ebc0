import { CockpitError } from "../base/errors.ts";
import { hashBytes, isHash } from "../base/hash.ts";
import { NOTEBOOK_BYTES_MAX, SOURCE_BYTES_MAX } from "../base/limits.ts";
import { Cache } from "../store/cache.ts";
import { confined, isMissing } from "../store/files.ts";
import { isNotebook, languageOf } from "./language.ts";
import { parseUnits } from "./parse_units.ts";
import { parseParts } from "./parts/parse_parts.ts";
import { formatOf, type Parts } from "./parts/parts.ts";
import type { Source } from "./units.ts";

/** Something worked out from one file's bytes. Raise `version` whenever a grammar or the analysis changes. */
interface Analysis<Result> {
  name: string;
  version: number;
  /** Undefined for a file that it does not apply to. */
  kindOf(path: string): string | undefined;
  of(path: string, bytes: Uint8Array): Promise<Result | undefined>;
}

const UNITS: Analysis<Source> = { name: "units", version: 12, kindOf: languageOf, of: parseUnits };

const PARTS: Analysis<Parts> = { name: "parts", version: 6, kindOf: formatOf, of: parseParts };

/**
 * The units of a file whose bytes have this SHA-256, parsed only if they were never seen before. Undefined when the
 * file counts whole, or when `readBytes` no longer gives those bytes.
 */
export const cachedUnits = cached(UNITS);

/** As `cachedUnits`, for data, notebooks and R. */
export const cachedParts = cached(PARTS);

export function parseCacheFolders(root: string): string[] {
  return [UNITS, PARTS].map(({ name }) => confined(`${root}/.context/.local/cache/${name}`, "write"));
}

type CachedAnalysis<Result> = (
  root: string,
  path: string,
  contentHash: string,
  readBytes?: () => Uint8Array | undefined,
) => Promise<Result | undefined>;

function cached<Result>({ name, version, kindOf, of }: Analysis<Result>): CachedAnalysis<Result> {
  return async (root, path, contentHash, readBytes = () => readSource(root, path)) => {
    const kind = kindOf(path);
    if (!kind || !isHash(contentHash)) return undefined;
    const cache = new Cache(`${root}/.context/.local`);
    const entry = `${name}/${contentHash}.${kind}`;
    const known = cache.read<Result | null>(entry, version);
    if (known !== undefined) return known ?? undefined;
    const bytes = readBytes();
    if (!bytes || await hashBytes(bytes as Uint8Array<ArrayBuffer>) !== contentHash) return undefined;
    const result = await of(path, bytes);
    cache.write(entry, version, result ?? null);
    return result;
  };
}

/** Undefined where there is no file, it is too large to parse, or a link leads it out of the sandbox. */
export function readSource(root: string, path: string): Uint8Array<ArrayBuffer> | undefined {
  try {
    const real = confined(`${root}/${path}`, "read");
    const info = Deno.statSync(real);
    const bytesMax = isNotebook(path) ? NOTEBOOK_BYTES_MAX : SOURCE_BYTES_MAX;
    return info.isFile && info.size <= bytesMax ? Deno.readFileSync(real) : undefined;
  } catch (error) {
    if (!(error instanceof CockpitError || isMissing(error))) throw error;
  }
}
