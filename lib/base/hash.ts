import { sha256 } from "@noble/hashes/sha2.js";

const encoder = new TextEncoder();

/** SHA-256 as hex, for short text where waiting on a promise would cost more than the hash. */
export function hashText(text: string): string {
  return sha256(encoder.encode(text)).toHex();
}

/** SHA-256 as hex, in native code, for whole files. */
export async function hashBytes(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex();
}
