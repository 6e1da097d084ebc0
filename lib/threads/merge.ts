import { diff3Merge } from "node-diff3";
import { lineEndOf } from "../base/text.ts";
import { gapAfter } from "./format/append.ts";
import { readHeader, setHeaderField } from "./format/header.ts";
import { interleave } from "./format/interleave.ts";
import { type EntryBlock, readBlocks } from "./format/parse.ts";
import { type Entry, plainLines } from "./format/thread.ts";

export interface MergeOptions {
  /**
   * For merges that nobody can be asked about: an entry removed on one side stays, and two edits of the same lines are
   * both kept, one after the other, without conflict markers.
   */
  keepAll?: boolean;
}

export interface MergedThread {
  text: string;
  /** The entries (by id, or "header") in which both sides changed the same lines differently. */
  conflicts: string[];
}

interface Version {
  preamble: string;
  blocks: Map<string, EntryBlock>;
}

type Three<T> = [base: T, ours: T, theirs: T];

function mapThree<From, To>(sides: Three<From>, convert: (side: From) => To): Three<To> {
  return sides.map(convert) as Three<To>;
}

/**
 * Merges two versions of a thread file by entry id. `base` is their common ancestor, or "" when there is none.
 * Swapping `ours` and `theirs` gives the same bytes, apart from the order of the sides inside conflict markers.
 */
export function mergeThread(base: string, ours: string, theirs: string, options: MergeOptions = {}): MergedThread {
  if (ours === theirs || theirs === "") return { text: ours, conflicts: [] };
  if (ours === "") return { text: theirs, conflicts: [] };
  const texts: Three<string> = [base, ours, theirs];
  const versions = mapThree(texts, readVersion);
  const [, mine, other] = versions;
  // The only side that changed is taken whole, unless it removed an entry that must be kept.
  if (theirs === base && (!options.keepAll || hasAllEntriesOf(mine, other))) return { text: ours, conflicts: [] };
  if (ours === base && (!options.keepAll || hasAllEntriesOf(other, mine))) return { text: theirs, conflicts: [] };

  const { text, conflicts } = mergeVersions(versions, options);
  const bom = choose(mapThree(texts, (side) => side.startsWith("\ufeff") ? "\ufeff" : ""));
  const eol = choose(mapThree(texts, lineEndOf));
  return { text: bom + text.replaceAll("\n", eol), conflicts };
}

/** Merges the header, and then each entry by itself. The text has plain line ends. */
function mergeVersions(versions: Three<Version>, options: MergeOptions): MergedThread {
  const conflicts = new Set<string>();
  function mergePart(name: string, sides: Three<string>): string {
    return mergeLines(sides, options, () => conflicts.add(name));
  }
  const [, mine, other] = versions;
  const order = interleave(entriesOf(mine), entriesOf(other));
  let text = mergePart("header", agreeOnHeader(versions, order));
  for (const { id } of order) {
    const [base = "", ours, theirs] = versions.map((version) => version.blocks.get(id)?.text.trimEnd());
    const isOnBothSides = ours !== undefined && theirs !== undefined;
    const merged = isOnBothSides ? mergePart(id, [base, ours, theirs]) : (ours ?? theirs)!;
    const wasRemoved = !isOnBothSides && merged === base;
    if (wasRemoved && !options.keepAll) continue;
    text += `${gapAfter(text.slice(-2))}---\n`;
    // In Watercooler's earliest layout an entry starts with a list item, after a blank line.
    text += merged.startsWith("- ") ? `\n${merged}\n` : `${merged}\n`;
  }
  return { text, conflicts: [...conflicts] };
}

/** `ours` with the entries that it lacks. With no common ancestor to tell which side edited, its own text stands. */
export function addEntries(ours: string, theirs: string): string {
  return mergeThread(theirs, ours, theirs, { keepAll: true }).text;
}

function readVersion(text: string): Version {
  const { preamble, blocks } = readBlocks(plainLines(text));
  return { preamble, blocks: new Map(blocks.map((block) => [block.entry.id, block])) };
}

function entriesOf(version: Version): Entry[] {
  return Array.from(version.blocks.values(), (block) => block.entry);
}

function hasAllEntriesOf(version: Version, other: Version): boolean {
  return other.blocks.keys().every((id) => version.blocks.has(id));
}

/** The side that changed; if both did, the one that sorts first. */
function choose([base, ours, theirs]: Three<string>): string {
  if (ours === base) return theirs;
  if (theirs === base) return ours;
  return ours < theirs ? ours : theirs;
}

/** The three preambles, with the fields that every write changes already settled, so that they cannot conflict. */
function agreeOnHeader(versions: Three<Version>, order: Entry[]): Three<string> {
  let preambles = mapThree(versions, (version) => version.preamble.trimEnd() && `${version.preamble.trimEnd()}\n`);
  for (const key of ["Status", "Ball", "Created", "Updated"]) {
    const values = mapThree(preambles, (text) => readHeader(text).fields.get(key.toLowerCase())?.value ?? "");
    const [base, ours, theirs] = values;
    if (ours === theirs) continue;
    // The last entry to set a field decides it, even if it set the value that the base had.
    let winner = onlySideWith(lastToSet(key, order), versions);
    // Entries of other tools do not say what they set, so the side with the last entry decides.
    const bothChanged = ours !== base && theirs !== base;
    if (bothChanged && key !== "Created") winner ??= onlySideWith(order.at(-1), versions);
    const chosen = winner ? { ours, theirs }[winner] : choose(values);
    // A field that one side has emptied is not lost.
    const value = chosen || ours || theirs;
    preambles = mapThree(preambles, (text) => text && setHeaderField(text, key, value));
  }
  return preambles;
}

function lastToSet(key: string, entries: Entry[]): Entry | undefined {
  if (key === "Ball") return entries.findLast((entry) => entry.ball);
  if (key === "Status") return entries.findLast((entry) => entry.status);
  return undefined;
}

/** Undefined if both sides have the entry. */
function onlySideWith(entry: Entry | undefined, [, mine, other]: Three<Version>): "ours" | "theirs" | undefined {
  if (!entry || mine.blocks.has(entry.id) === other.blocks.has(entry.id)) return undefined;
  return mine.blocks.has(entry.id) ? "ours" : "theirs";
}

function mergeLines([base, ours, theirs]: Three<string>, options: MergeOptions, onConflict: () => void): string {
  if (ours === theirs || theirs === base) return ours;
  if (ours === base) return theirs;
  // A diff may place a change in more than one way. Sorting the sides makes the result the same on both.
  const swapped = theirs < ours;
  const [first, second] = swapped ? [theirs, ours] : [ours, theirs];
  const regions = diff3Merge(first.split("\n"), base.split("\n"), second.split("\n"));
  return regions.flatMap(({ ok, conflict }) => {
    if (!conflict) return ok ?? [];
    const { a, b, o: original } = conflict;
    const [inA, inB] = [new Set(a), new Set(b)];
    // Both sides only added lines here, and one added all that the other did.
    const oneHasAll = inA.isSubsetOf(inB) || inB.isSubsetOf(inA);
    if (original.join("") === "" && oneHasAll) return a.length < b.length ? b : a;
    onConflict();
    if (options.keepAll) return [...a, ...b.filter((line) => !inA.has(line))];
    const [ourLines, theirLines] = swapped ? [b, a] : [a, b];
    return ["<<<<<<< ours", ...ourLines, "=======", ...theirLines, ">>>>>>> theirs"];
  }).join("\n");
}
