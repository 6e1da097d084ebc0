import { CockpitError } from "./errors.ts";

// Crockford's base 32: no letters that read as digits.
const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

/** A random id such as `task-7k2m9xq4`. Never a counter, so branches and clones cannot mint the same one. */
export function newId(kind: string, length = 8): string {
  const symbols = Array.from(crypto.getRandomValues(new Uint8Array(length)), (byte) => ALPHABET[byte % 32]);
  // Never all hexadecimal, so it cannot be taken for an id made from a hash of content.
  return /^[0-9a-f]+$/.test(symbols.join("")) ? newId(kind, length) : `${kind}-${symbols.join("")}`;
}

/** Whether `typed` starts `id`, with or without the kind prefix. */
export function abbreviates(typed: string, id: string): boolean {
  return typed !== "" && (id.startsWith(typed) || id.startsWith(typed, id.indexOf("-") + 1));
}

/** The one record that `typed` names, in full or by a unique prefix; undefined when none does. */
export function matchId<T extends { id: string }>(records: Iterable<T>, typed: string): T | undefined {
  const matches: T[] = [];
  for (const record of records) {
    if (record.id === typed) return record;
    if (abbreviates(typed, record.id)) matches.push(record);
  }
  if (matches.length < 2) return matches[0];
  const candidates = matches.slice(0, 5).map((record) => record.id).join(", ");
  throw new CockpitError("refused", `"${typed}" starts ${matches.length} ids: ${candidates}`, "Type more of the id");
}

/** As `matchId`, but an unknown id is refused. `listedBy` is the command that shows the valid ones. */
export function resolveId<T extends { id: string }>(
  records: Iterable<T>,
  typed: string,
  { kind, listedBy }: { kind: string; listedBy: string },
): T {
  const record = matchId(records, typed);
  if (record) return record;
  throw new CockpitError("not_found", `${kind} not found with ID: ${typed}`, `See \`cockpit ${listedBy}\` for the ids`);
}
