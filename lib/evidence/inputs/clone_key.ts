// Anyone can test guesses against a plain hash, so the hash of a password file gives the password away. Such hashes
// are published keyed with a secret that stays in this clone.

import { hashText } from "../../base/hash.ts";
import type { Workspace } from "../../core/workspace.ts";
import { readCloneFiles, updateCloneFile } from "./clone_files.ts";

const KEY_FILE = "key";
const KEYED = /^keyed-([0-9a-f]{8})-[0-9a-f]{64}$/;

export function isKeyed(hash: string): boolean {
  return KEYED.test(hash);
}

/** Whether two published hashes would be equal for the same content. */
export function areComparable(first: string, second: string): boolean {
  return KEYED.exec(first)?.[1] === KEYED.exec(second)?.[1];
}

/** Makes this clone's key if it has none. Only a new record needs one; a verdict uses what is there. */
export async function ensureCloneKey(workspace: Workspace): Promise<void> {
  if (readCloneFiles(workspace, KEY_FILE).some(Boolean)) return;
  await updateCloneFile(workspace, KEY_FILE, (key) => key || crypto.getRandomValues(new Uint8Array(32)).toHex());
}

export class CloneKeys {
  /** Each key by its public id. */
  readonly #keys: Map<string, string>;

  constructor(workspace: Workspace) {
    const keys = readCloneFiles(workspace, KEY_FILE).filter(Boolean);
    this.#keys = new Map(keys.map((key) => [hashText(key).slice(0, 8), key]));
  }

  /** The form in which a guessable hash may be published. Call `ensureCloneKey` before making this object. */
  keyed(hash: string): string {
    return this.#keyedWith(this.#keys.keys().next().value!, hash);
  }

  /** A short name for a text, such as a path, from which nobody else can learn the text. */
  idOf(text: string): string {
    return this.keyed(hashText(text)).slice(-16);
  }

  formsOf(hash: string): string[] {
    return [hash, ...this.#keys.keys().map((keyId) => this.#keyedWith(keyId, hash))];
  }

  /** Whether a published hash, plain or keyed, is of the content that has this plain hash. */
  matches(published: string | undefined, hash: string | undefined): boolean {
    const keyId = KEYED.exec(published ?? "")?.[1];
    if (keyId === undefined || hash === undefined) return published === hash;
    return this.#keys.has(keyId) && this.#keyedWith(keyId, hash) === published;
  }

  /** Whether the hash was keyed by another clone, so that it can be compared with nothing here. */
  isForeign(published: string): boolean {
    const keyId = KEYED.exec(published)?.[1];
    return keyId !== undefined && !this.#keys.has(keyId);
  }

  #keyedWith(keyId: string, hash: string): string {
    return `keyed-${keyId}-${hashText(`${hash} ${this.#keys.get(keyId)}`)}`;
  }
}
