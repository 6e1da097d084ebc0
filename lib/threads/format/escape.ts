import { unclosedFence } from "./fences.ts";

// Characters that git, an editor or UTF-8 would change or take for a line end, and an "&" that reads as an escape.
const FRAGILE = /(?![\n\t])[\p{Cc}\p{Cs}\u2028\u2029]|&(?=#\d+;)/gu;
// The starts of lines that mean something in a thread file or to git.
const STRUCTURAL = /^([^\S\n]*)(?=entry[^\S\n]*[:：]|- updated:|<!--\s*(?:entry-id|cockpit):|([<=>|])\2{6})(.)/gim;

const reference = (character: string) => `&#${character.charCodeAt(0)};`;

/**
 * A body that cannot start, end or swallow an entry. Dangerous characters become numeric references, which Markdown
 * shows as the original. Ordinary prose and code come back unchanged.
 */
export function escapeBody(body: string): string {
  const safe = body.replace(FRAGILE, reference)
    .replace(STRUCTURAL, (_line, indent: string, _marker, first: string) => indent + reference(first));
  const open = unclosedFence(safe)?.index;
  if (open === undefined) return safe;
  const unfenced = safe.slice(open).replace(/^( {0,3})([`~])(?=\2\2)/gm, (_, indent, mark) => indent + reference(mark));
  return safe.slice(0, open) + unfenced;
}

export function unescapeBody(stored: string): string {
  return stored.replace(/&#(\d+);/g, (_reference, code: string) => String.fromCharCode(Number(code)));
}
