import { sha256 } from "@noble/hashes/sha2.js";

const encoder = new TextEncoder();

/** Node's hash is three times as fast, but takes as long to load as hashing this much does. */
const CHARACTERS_BEFORE_NATIVE = 500_000;

let charactersHashed = 0;

/** SHA-256 as hex, for text where waiting on a promise would cost more than the hash. */
export function hashText(text: string): string {
  charactersHashed += text.length;
  if (charactersHashed > CHARACTERS_BEFORE_NATIVE) return process.getBuiltinModule("node:crypto").hash("sha256", text);
  return sha256(encoder.encode(text)).toHex();
}

/** SHA-256 as hex, in native code, for whole files. */
export async function hashBytes(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex();
}

/** Whether a text has the form that `hashText` and `hashBytes` give. */
export function isHash(text: string): boolean {
  return /^[0-9a-f]{64}$/.test(text);
}
