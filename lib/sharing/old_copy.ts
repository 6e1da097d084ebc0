// Tells an old copy that an editor saved over a Markdown file from an edit that someone meant. An old copy shows nothing
// of the events after some point, and has their records as they were before. Whatever else it says was typed.

import type { LedgerEvent } from "../store/ledger/event.ts";
import { type FileEvents, lacking } from "./markdown_state.ts";

/** What one event did to its record, and what the text has of that. */
interface Step {
  event: LedgerEvent;
  /** The fields that it changed, each under a name that no other record's field has. */
  fields: { name: string; isAsBefore: boolean; isAsAfter: boolean }[];
}

/**
 * The events that the text has taken back, oldest first; none if it is no old copy. Pass all the events of the file.
 * Those that are `overruled` are known to have been undone on purpose.
 */
export function undoneByOldCopy(
  file: FileEvents,
  text: string,
  overruled: ReadonlySet<string> = new Set(),
): LedgerEvent[] {
  const { keyOf, read, isFinished } = file.kind.markdown;
  const unseen = stepsAfterCopy(stepsOf(file, text));
  const oldRecords = new Set<string>();
  const suspects = unseen.filter(({ event, fields }) => {
    // A value that is neither the old one nor the new one was typed, and putting the event back would overwrite it.
    const isOld = fields.some(({ isAsBefore }) => isAsBefore) &&
      fields.every(({ isAsBefore, isAsAfter }) => isAsBefore || isAsAfter);
    if (overruled.has(event.id)) return false;
    if (isOld) oldRecords.add(keyOf(event));
    return oldRecords.has(keyOf(event));
  });
  if (suspects.length === 0) return [];
  const undone = lacking({ ...file, events: suspects.map(({ event }) => event) }, text);
  const [written, restored] = [read(text, file.path), read(text, file.path)];
  for (const event of undone) file.kind.apply(restored, event);
  // People clear finished records away, so their absence alone is no sign of an old copy.
  const wasClearedAway = (event: LedgerEvent): boolean =>
    file.kind.markdown.recordOf(written, event) === null && (isFinished?.(restored, event) ?? false);
  return undone.every(wasClearedAway) ? [] : undone;
}

/** The longest run of newest steps of which the text shows nothing. */
function stepsAfterCopy(steps: readonly Step[]): Step[] {
  // A field leaves this set again where it had the same value earlier, as a box that was ticked and unticked.
  const newerFields = new Set<string>();
  let start = steps.length;
  for (let index = steps.length - 1; index >= 0; index--) {
    const { fields } = steps[index]!;
    const isShown = fields.every(({ isAsAfter }) => isAsAfter);
    for (const { name, isAsBefore } of fields) {
      if (isAsBefore) newerFields.delete(name);
      else if (isShown) newerFields.add(name);
    }
    if (newerFields.size === 0) start = index;
  }
  return steps.slice(start);
}

function stepsOf({ kind, path, events }: FileEvents, text: string): Step[] {
  const { read, recordOf, keyOf } = kind.markdown;
  const [written, overText, replayed] = [read(text, path), read(text, path), kind.initial()];
  /** A record's fields as JSON; none if there is no such record. */
  function fieldsOf(state: unknown, event: LedgerEvent): string[] {
    const record = recordOf(state, event);
    if (record === null) return [];
    return (Array.isArray(record) ? record : [record]).map((field) => JSON.stringify(field ?? null));
  }
  function applyTo(state: unknown, event: LedgerEvent): [before: string[], after: string[]] {
    const before = fieldsOf(state, event);
    kind.apply(state, event);
    return [before, fieldsOf(state, event)];
  }

  return events.map((event) => {
    const shown = fieldsOf(written, event);
    const onText = applyTo(overText, event);
    let [before, after] = applyTo(replayed, event);
    if (before.length === 0 && shown.length > 0) {
      // This is the first that the events say of a record which the text has. Either the event added it, however it was
      // reworded since, or it was typed by hand: then its earlier values are unknown, but for a box, which has only two.
      const changed = changedPlaces(...onText);
      if (changed.length === 0) after = shown;
      else if (changed.every((place) => ["true", "false"].includes(shown[place]!))) [before, after] = onText;
    }
    const fields = changedPlaces(before, after).map((place) => ({
      name: `${place} ${keyOf(event)}`,
      isAsBefore: shown[place] === before[place],
      isAsAfter: shown[place] === after[place],
    }));
    return { event, fields };
  });
}

function changedPlaces(before: readonly string[], after: readonly string[]): number[] {
  const longer = before.length > after.length ? before : after;
  return [...longer.keys()].filter((place) => before[place] !== after[place]);
}
