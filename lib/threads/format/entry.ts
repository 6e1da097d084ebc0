import { escapeBody, unescapeBody } from "./escape.ts";
import { fenceLines } from "./fences.ts";
import { readOpeningLine } from "./split.ts";
import type { Entry } from "./thread.ts";

/** What Watercooler's layout has no place for. It is a comment, so that it does not show in rendered Markdown. */
interface Stamp {
  clock?: number;
  ball?: string;
  status?: string;
  escaped?: boolean;
}

const FIELD_LINE = /\n([a-z][\w-]*) ?[:：](.*)/iy;
const BLANK_FIRST_LINE = /^\n[ \t]*(?=\n)/;
/** The comment with the entry's id, and the stamp after it if there is one. */
const ID_LINES = /\n<!-- *entry-id: *([\w-]+) *-->[ \t]*(?:\n+<!-- Cockpit: (\{.*\}) -->[ \t]*)?(?=\n|$)/gi;

/** An entry from its `Entry:` line to its last line end. Every field but the body must be one line. */
export function renderEntry(entry: Entry): string {
  const body = escapeBody(entry.body);
  const { clock, ball, status } = entry;
  const stamp: Stamp = { clock, ball, status, escaped: body !== entry.body || undefined };
  return [
    `Entry: ${entry.agent} ${entry.time}`,
    `Role: ${entry.role}`,
    `Type: ${entry.type}`,
    `Title: ${entry.title}`,
    ...entry.links.length > 0 ? [`Links: ${entry.links.join(", ")}`] : [],
    "",
    body,
    `<!-- Entry-ID: ${entry.id} -->`,
    // A ">" in a name could end the comment.
    `<!-- Cockpit: ${JSON.stringify(stamp).replaceAll(">", "\\u003e")} -->`,
    "",
  ].join("\n");
}

/** Reads one block. The id is empty, and the clock NaN, where the block has none. */
export function readEntry(text: string): Entry {
  let position = text.includes("\n") ? text.indexOf("\n") : text.length;
  const { agent, time } = readOpeningLine(text.slice(0, position));
  const entry: Entry = { id: "", agent, time, role: "", type: "Note", title: "", body: "", links: [], clock: NaN };
  let customFields = "";
  while (true) {
    FIELD_LINE.lastIndex = position;
    const field = FIELD_LINE.exec(text);
    if (!field) break;
    position += field[0].length;
    const key = field[1]!.toLowerCase();
    const value = field[2]!.trim();
    if (key === "role" || key === "type" || key === "title") entry[key] = value;
    else if (key === "links") entry.links = value.split(/[\s,]+/).filter(Boolean);
    else customFields += field[0];
  }
  // Fields from a custom template become the start of the body, so that they are still shown.
  const rest = text.slice(position);
  return readBody(entry, customFields ? customFields + rest : rest.replace(BLANK_FIRST_LINE, ""));
}

/** `rest` starts with the line end before the body. */
function readBody(entry: Entry, rest: string): Entry {
  const ids = [...rest.matchAll(ID_LINES)].at(-1);
  const after = ids ? rest.slice(ids.index + ids[0].length).trimEnd() : "";
  // If a code fence closes after the id, that id belongs to an entry that the body quotes.
  if (!ids || fenceLines(after).length % 2 === 1) return { ...entry, body: rest.slice(1).trimEnd() };
  const { clock, ball, status, escaped } = readStamp(ids[2]);
  const stored = rest.slice(1, ids.index);
  entry.id = ids[1]!;
  // What someone typed under the id is shown with the entry, since it belongs to no other.
  entry.body = (escaped ? unescapeBody(stored) : stored) + after;
  if (typeof clock === "number") entry.clock = clock;
  if (typeof ball === "string") entry.ball = ball;
  if (typeof status === "string") entry.status = status;
  return entry;
}

function readStamp(json: string | undefined): Stamp {
  try {
    return json ? JSON.parse(json) : {};
  } catch {
    // The entry is still read if someone has broken its stamp. It is then ordered by its time.
    return {};
  }
}
