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
  const field = (key: string): string | undefined => fields.get(key)?.value || undefined;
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
  const timesSeen = new Map<string, number>();
  let previousClock = 0;
  for (const block of blocks) {
    const entry = readEntry(block.text);
    const withSameId = byId.get(entry.id);
    if (withSameId?.text.trimEnd() === block.text.trimEnd()) continue;
    if (withSameId || entry.id === "") entry.id = derivedId(entry, name, timesSeen);
    if (Number.isNaN(entry.clock)) entry.clock = clockFromTime(entry.time, previousClock);
    previousClock = entry.clock;
    byId.set(entry.id, { ...block, entry });
  }
  return { preamble, blocks: [...byId.values()] };
}

/** An id that every reader works out alike. `timesSeen` tells apart entries with the same author, time and title. */
function derivedId({ agent, time, title }: Entry, fileName: string, timesSeen: Map<string, number>): string {
  // The body is left out, so that the entry keeps its id when someone edits it.
  const key = [fileName, agent, time, title].join("\n");
  const occurrence = (timesSeen.get(key) ?? 0) + 1;
  timesSeen.set(key, occurrence);
  return `entry-${hashText(`${key}\n${occurrence}`).slice(0, 10)}`;
}

/** Times have whole seconds, so an entry that is undated, or in the same second as the one above, stays after it. */
function clockFromTime(time: string, previous: number): number {
  const hasZone = /(Z|[+-]\d\d:?\d\d)$/.test(time);
  const clock = Date.parse(hasZone ? time : `${time}Z`);
  const isInSameSecond = previous > clock && previous - clock < 1000;
  return Number.isNaN(clock) || isInSameSecond ? previous : clock;
}
