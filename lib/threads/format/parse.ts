import { hashText } from "../../base/hash.ts";
import { readEntry } from "./entry.ts";
import { readHeader } from "./header.ts";
import { withFieldsOnLines } from "./reflowed.ts";
import { type Block, splitThread } from "./split.ts";
import { type Entry, normalStatus, plainLines, type Thread } from "./thread.ts";

export type EntryBlock = Block & { entry: Entry };

/** Reads any text as a thread. `name` keeps the ids made for entries without one distinct between files. */
export function parseThread(text: string, name = ""): Thread {
  const { preamble, blocks } = readBlocks(plainLines(text), name);
  const { fields, heading, end } = readHeader(preamble);
  const field = (key: string) => fields.get(key)?.value || undefined;
  const entries = blocks.map((block) => block.entry).sort((a, b) => a.clock - b.clock);
  return {
    title: field("title") ?? heading?.replace(/ [—–-] Thread$/, ""),
    status: normalStatus(field("status") ?? "OPEN"),
    ball: field("ball") ?? "",
    updated: entries.findLast((entry) => entry.time)?.time ?? field("updated") ?? field("created") ?? "",
    opening: preamble.slice(end).trim(),
    entries,
  };
}

/** The entries in file order, each with a clock and an id that no other has. An exact repeat is dropped. */
export function readBlocks(text: string, name = ""): { preamble: string; blocks: EntryBlock[] } {
  const { preamble, blocks } = splitThread(withFieldsOnLines(text));
  const byId = new Map<string, EntryBlock>();
  const namesakes = new Map<string, number>();
  let clock = 0;
  for (const block of blocks) {
    const entry = readEntry(block.text);
    const earlier = byId.get(entry.id);
    if (earlier?.text.trimEnd() === block.text.trimEnd()) continue;
    if (earlier || entry.id === "") {
      // The body is left out, so that the entry keeps its id when someone edits it.
      const signature = [name, entry.agent, entry.time, entry.title].join("\n");
      namesakes.set(signature, (namesakes.get(signature) ?? 0) + 1);
      entry.id = `entry-${hashText(`${signature}\n${namesakes.get(signature)}`).slice(0, 10)}`;
    }
    clock = entry.clock = Number.isNaN(entry.clock) ? clockFromTime(entry.time, clock) : entry.clock;
    byId.set(entry.id, { ...block, entry });
  }
  return { preamble, blocks: [...byId.values()] };
}

/** Times have whole seconds, so an entry that is undated, or in the same second as the one above, stays after it. */
function clockFromTime(time: string, previous: number): number {
  const clock = Date.parse(/(Z|[+-]\d\d:?\d\d)$/.test(time) ? time : `${time}Z`);
  return Number.isNaN(clock) || previous - clock < 1000 && previous > clock ? previous : clock;
}
