import { hashText } from "../base/hash.ts";

// 64 bits: a unit is only ever compared with its own past, and a run records hundreds of them.
export const HASH_DIGITS = 16;

/** A short hash of a sequence of texts. */
export class Digest {
  /** How many texts have been added. */
  pieces = 0;
  #text = "";

  static of(...texts: string[]): string {
    const digest = new Digest();
    for (const text of texts) digest.add(text);
    return digest.hash();
  }

  add(text: string): void {
    // The length keeps neighbours from running together.
    this.#text += `${text.length}:${text}`;
    this.pieces++;
  }

  hash(): string {
    return hashText(this.#text).slice(0, HASH_DIGITS);
  }
}
