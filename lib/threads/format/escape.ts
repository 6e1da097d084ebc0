import { unclosedFence } from "./fences.ts";
import { readOpeningLine } from "./split.ts";

// Characters that git, an editor or UTF-8 would change or take for a line end.
// deno-lint-ignore no-control-regex
const UNSAFE_CHARACTERS = /[\0-\x08\v-\x1f\x7f-\x9f\ud800-\udfff\u2028\u2029]/gu;
const LOOKS_ESCAPED = /&(?=#\d+;)/g;
const ID_COMMENT = /^<!--\s*(?:entry-id|cockpit):/i;
const CONFLICT_MARKER = /^(?:={7}\s*$|([<>|])\1{6}(?:\s|$))/;
const ENTRY_LINE = /^(?:entry\s*[:：]|- updated:)/i;
const FIELD_LINE = /^(?:role|type|title) ?[:：]/i;
const FENCE_START = /^( {0,3})([`~])(?=\2\2)/gm;
const RULE = /^[-*_][-*_\s]{2,}$/;

function reference(character: string): string {
  return `&#${character.charCodeAt(0)};`;
}

/**
 * A body that cannot start, end or swallow an entry. Dangerous characters become numeric references, which Markdown
 * shows as the original, except in code. So nothing is escaped that could not be misread.
 */
export function escapeBody(body: string): string {
  if (escapeHazards(body) === body) return body;
  // The whole body will be unescaped, so references that it already has must be escaped too.
  return escapeHazards(body.replace(LOOKS_ESCAPED, reference));
}

function escapeHazards(body: string): string {
  const safe = escapeStructure(body.replace(UNSAFE_CHARACTERS, reference));
  const open = unclosedFence(safe)?.index;
  if (open === undefined) return safe;
  // A fence that is never closed would swallow later entries. Once it is escaped, so must each fence after it be.
  const unfenced = safe.slice(open).replace(FENCE_START, (_, indent, mark) => indent + reference(mark));
  return safe.slice(0, open) + unfenced;
}

/** Escapes the lines that mean something in a thread file or to git. Indents do not count: a formatter may drop them. */
function escapeStructure(body: string): string {
  const lines = body.split("\n");
  let above = "";
  return lines.map((line, index) => {
    const bare = line.trimStart();
    const below = lines[index + 1]?.trimStart() ?? "";
    const isStructure = ID_COMMENT.test(bare) || CONFLICT_MARKER.test(bare) || mayOpenEntry(bare, above, below);
    above = bare || above;
    return isStructure ? line.replace(/\S/, reference) : line;
  }).join("\n");
}

/** Most lines that start with `entry:` are code, such as a bundler's settings, and no reader takes those for an entry. */
function mayOpenEntry(line: string, above: string, below: string): boolean {
  if (!ENTRY_LINE.test(line)) return false;
  if (readOpeningLine(line).time !== "") return true;
  // Under a rule, the fields of an `Entry:` line are also found where a formatter has run them together.
  return RULE.test(above) && (FIELD_LINE.test(below) || line.startsWith("Entry:"));
}

export function unescapeBody(stored: string): string {
  return stored.replace(/&#(\d+);/g, (_reference, code: string) => String.fromCharCode(Number(code)));
}
