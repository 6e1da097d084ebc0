import { CockpitError } from "../../base/errors.ts";
import { hashBytes } from "../../base/hash.ts";
import { CITED_FILE_BYTES_MAX } from "../../base/limits.ts";
import { withHome } from "../../platform/user.ts";
import { readIfPresent, statIfPresent } from "../../store/files.ts";
import { readCopy } from "../inputs/copies.ts";
import type { Present } from "../inputs/present.ts";
import { storedHashes } from "../inputs/stored_hashes.ts";
import { hashAllowed, isOutside } from "../outside/allowed.ts";
import type { Document } from "../values/parsed.ts";
import { parseBytes, type Selector } from "../values/read_value.ts";
import { readingFor } from "../values/table_key.ts";

/** The files that runs wrote, in their present and earlier versions. Each is hashed and parsed once. */
export class ResultFiles {
  readonly #hashForms = new Map<string, Promise<string[]>>();
  readonly #documents = new Map<string, Promise<Document | undefined>>();

  constructor(private readonly root: string, private readonly present: () => Promise<Present>) {}

  async hashNow(path: string): Promise<string | undefined> {
    const present = await this.present();
    return await (isOutside(path) ? hashAllowed(path, present) : present.hash(path));
  }

  /** The file's present hash in each form that a record may have it: plain, and keyed to this clone. */
  hashesNow(path: string): Promise<string[]> {
    // Every claim on a sweep asks about the same file.
    return this.#hashForms.getOrInsertComputed(path, () => this.#findHashForms(path));
  }

  async #findHashForms(path: string): Promise<string[]> {
    const hash = await this.hashNow(path);
    if (hash === undefined) return [];
    const present = await this.present();
    const stored = isOutside(path) ? hash : (await storedHashes([path], present)).get(path) ?? hash;
    return [...new Set([hash, stored])].flatMap((form) => present.keys.formsOf(form));
  }

  async hasHash(path: string, recorded: string): Promise<boolean> {
    return (await this.hashesNow(path)).includes(recorded);
  }

  /** The version of `path` that has this hash, from this clone's copies or from the disk. A stream has no path. */
  async bytes(path: string | undefined, hash: string): Promise<Uint8Array | undefined> {
    const copy = readCopy(this.root, hash);
    if (copy || path === undefined || !await this.hasHash(path, hash)) return copy;
    const absolute = isOutside(path) ? withHome(path) : `${this.root}/${path}`;
    if ((statIfPresent(absolute)?.size ?? 0) > CITED_FILE_BYTES_MAX) {
      const message = `${path} is over ${CITED_FILE_BYTES_MAX / 2 ** 20} MiB, too large to read a value from`;
      throw new CockpitError("too_large", message, "Cite the whole file, or have the run write a small summary");
    }
    const bytes = readIfPresent(absolute);
    // It may have been written to since it was hashed.
    return bytes && await hashBytes(bytes) === await this.hashNow(path) ? bytes : undefined;
  }

  /** As `bytes`, parsed for `selector`. */
  async document(path: string | undefined, hash: string, selector: Selector): Promise<Document | undefined> {
    const { key, match, stream } = selector;
    const parsed = await this.#documents.getOrInsertComputed(JSON.stringify([path, hash, match]), async () => {
      const bytes = await this.bytes(path, hash);
      return bytes && parseBytes(bytes, path ?? stream ?? "stdout", match);
    });
    return parsed && readingFor(parsed, key);
  }
}

/** What `attempt` gives, or undefined where the file or the value cannot be read. */
export async function ifReadable<T>(attempt: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await attempt();
  } catch (error) {
    if (!(error instanceof CockpitError)) throw error;
  }
}
