import { signal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { compositionEnded } from "../ui/composition.ts";
import { noteSent, openDraft, readDraft, type StoredDraft, writeDraft } from "./draft_store.ts";
import { type Edit, overSaved, typedFields, type Values } from "./edits.ts";
import { withKey } from "./writes.ts";

export { keepDraftsFor } from "./draft_store.ts";
export type { Values };

export interface Draft<V extends Values> extends Edit<V> {
  /** The fields that someone else has saved differently since the typing began. */
  conflicts: (keyof V & string)[];
  edited: boolean;
  set(changes: Partial<V>): void;
  /** Ends one field's conflict. `text` is what it is to hold: mine, theirs, or a merge of both. */
  settle(field: keyof V & string, text: string): void;
  discard(): void;
  /** Takes back the last `discard` or `settle`, until more is typed. */
  undo?(): void;
  /**
   * Saves the draft with `write`, which must start its `change` or `attempt` at once. However often the same values are
   * sent, from whichever tab, they are written once. Call `sent` if it succeeds.
   */
  send<T>(write: () => Promise<T>): Promise<T>;
  /** Takes its `values` out of the draft, now that they are saved. What was typed while they were on their way stays. */
  sent(): Promise<void>;
}

/** The names of the drafts whose forms are on screen. */
export const shownDrafts = signal<readonly string[]>([]);
/** Each draft as it was before its last `discard` or `settle`. */
const undoable = new Map<string, StoredDraft | undefined>();

/** Text being typed over `saved`. It survives live updates, closing its form, a reload and a server restart. */
export function useDraft<V extends Values>(name: string, saved: V): Draft<V> {
  useMemo(() => openDraft(name), [name]);
  useShown(name);
  const latestSaved = useRef(saved);
  latestSaved.current = saved;

  const stored = readDraft(name);
  const { values, base } = overSaved(stored, saved);
  const typed = typedFields({ values, base });
  /** The draft as it is at the time of an action, which may be ahead of the last render. */
  const current = () => storable(readDraft(name), saved);

  function type(changes: Partial<V>): void {
    const draft = current();
    undoable.delete(name);
    writeDraft(name, { ...draft, values: { ...draft.values, ...changes } });
  }
  function replace(draft: StoredDraft | undefined): void {
    undoable.set(name, readDraft(name));
    writeDraft(name, draft);
  }
  function settle(field: string, text: string): void {
    const draft = current();
    replace({ ...draft, values: { ...draft.values, [field]: text }, base: { ...draft.base, [field]: saved[field]! } });
  }
  function undo(): void {
    const before = undoable.get(name);
    undoable.delete(name);
    writeDraft(name, before);
  }
  function send<T>(write: () => Promise<T>): Promise<T> {
    const draft = readDraft(name);
    if (!draft) return write();
    const isRetry = JSON.stringify(draft.sending?.values) === JSON.stringify(typedValues(draft));
    const sending = isRetry ? draft.sending! : { values: typedValues(draft), key: crypto.randomUUID() };
    writeDraft(name, { ...draft, sending });
    return withKey(sending.key, write);
  }
  async function sent(): Promise<void> {
    await compositionEnded();
    undoable.delete(name);
    if (stored) noteSent(name, stored, latestSaved.current);
  }
  return {
    values,
    base,
    conflicts: typed.filter((field) => saved[field] !== base[field]),
    edited: typed.length > 0,
    set: type,
    settle,
    discard: () => replace(undefined),
    undo: undoable.get(name) && undo,
    send,
    sent,
  };
}

/** Lists words under Drafts that could not be sent, and whose field now holds others. */
export function setAside(text: string): void {
  const draft = { ...storable(undefined, { text: "" }), values: { text } };
  writeDraft(`set aside ${draft.id}`, draft);
}

/** Carries a draft over to its record's new name. */
export function renameDraft(from: string, to: string): void {
  const draft = readDraft(from);
  if (!draft || readDraft(to)) return;
  writeDraft(to, draft);
  writeDraft(from, undefined);
}

function storable(stored: StoredDraft | undefined, saved: Values): StoredDraft {
  const { id = crypto.randomUUID(), sending } = stored ?? {};
  return { ...overSaved(stored, saved), id, sending, origin: hereAndNow() };
}

function hereAndNow(): StoredDraft["origin"] {
  const within = document.querySelector("dialog[open]") ?? document.querySelector(".panel");
  const place = [document.querySelector("main h1")?.textContent, within?.ariaLabel].filter(Boolean).join(" · ");
  return { time: new Date().toISOString(), place, address: location.hash };
}

function typedValues(edit: Edit): Values {
  return Object.fromEntries(typedFields(edit).map((field) => [field, edit.values[field]!]));
}

function useShown(name: string): void {
  useLayoutEffect(() => {
    shownDrafts.value = [...shownDrafts.peek(), name];
    return () => {
      shownDrafts.value = shownDrafts.peek().toSpliced(shownDrafts.peek().indexOf(name), 1);
    };
  }, [name]);
}
