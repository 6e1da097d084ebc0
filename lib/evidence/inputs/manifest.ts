import { hashBytes } from "../../base/hash.ts";

/** Paths in order, each with its hash, or with "" where only names count. */
export type Members = [path: string, hash: string][];

/** The text whose hash is a tree's. Kept as a copy, it lets a verdict name the file that changed. */
export function manifestOf(members: Members): Uint8Array<ArrayBuffer> {
  const fields: string[] = [];
  // Several times quicker than `flat`, or than a text for each member.
  for (const member of members) fields.push(member[0], member[1]);
  fields.push("");
  return new TextEncoder().encode(fields.join("\0"));
}

export function parseManifest(manifest: Uint8Array): Members {
  const fields = new TextDecoder().decode(manifest).split("\0");
  return Array.from({ length: fields.length >> 1 }, (_, at) => [fields[2 * at]!, fields[2 * at + 1]!]);
}

export function hashMembers(members: Members): Promise<string> {
  return hashBytes(manifestOf(members));
}
