import { CockpitError } from "../../../base/errors.ts";
import { clip } from "../../../base/text.ts";
import { digestOf } from "../../../evidence/values/value.ts";
import { readText } from "../../../store/text_file.ts";
import type { Tally } from "../tally.ts";
import { CARRIED_TYPES, type Entry, SourceEvent } from "./events.ts";

/** Two branches always conflict at the end of this file, and both sides are wanted. */
const CONFLICT_MARKER = /^(<{7}|={7}|>{7}|\|{7})/;

/** The events of a log, each once, in the order in which they happened. */
export function readLog(path: string, tally: Tally): Entry[] {
  const entries = new Map<string, { entry: Entry; counter: number }>();
  const problems: string[] = [];
  let others = 0;
  for (const [index, untrimmed] of (readText(path) ?? "").split("\n").entries()) {
    const line = untrimmed.trim();
    if (line === "" || CONFLICT_MARKER.test(line)) continue;
    const raw = parseObject(line);
    const parsed = SourceEvent.safeParse(raw);
    if (parsed.success) {
      const key = digestOf({ ...raw, id: null }).slice(0, 16);
      entries.set(key, { entry: { ...parsed.data, key }, counter: Number(raw!.id) || 0 });
    } else if (typeof raw?.type === "string" && typeof raw.ts === "string" && !CARRIED_TYPES.has(raw.type)) {
      tally.count("left_out", `${clip(raw.type, 40)} events`);
      others++;
    } else {
      const field = parsed.error.issues[0]?.path.join(".");
      problems.push(`${path}:${index + 1}: ${raw ? `its ${field} is missing or wrong` : "it is not a JSON object"}`);
    }
  }
  if (entries.size + others === 0 && problems.length > 0) {
    throw new CockpitError("damaged", `Not an Agent Cockpit log: ${problems[0]}`, "Name its .cockpit/events.jsonl");
  }
  for (const problem of problems) tally.unreadable.push(problem);
  return [...entries.values()].sort((a, b) => Date.parse(a.entry.ts) - Date.parse(b.entry.ts) || a.counter - b.counter)
    .map(({ entry }) => entry);
}

function parseObject(line: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(line);
    return value instanceof Object ? value : undefined;
  } catch {
    return undefined;
  }
}
