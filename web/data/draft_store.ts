// Where drafts are kept. Each tab stores its own, so two tabs never write over each other's words. A tab that has no
// draft for a form is offered the newest of another tab's, which is how a draft outlives the tab that it was typed in.

import { signal } from "@preact/signals";
import { afterSending, type Edit, typedFields, type Values } from "./edits.ts";
import { recall, remember, storedKeys } from "./stored.ts";
import { TAB_ID } from "./tab.ts";

export interface StoredDraft extends Edit {
  /** Stays the same when another tab carries on with it. */
  id: string;
  /** When and where it was last typed in, for the list of drafts. */
  origin?: { time: string; place: string; address: string };
  /** The values that were last sent with no answer, and the key to send them with again. */
  sending?: { values: Values; key: string };
}

/** Tells the other tabs that a draft has been saved. */
interface SentNews {
  key: string;
  sent: StoredDraft;
  saved: Values;
}

/** Goes up at each change to any draft, so that components which show drafts render again. */
const revision = signal(0);
/** This tab's drafts by name. It holds them even where the browser stores nothing. Undefined for one that has ended. */
const own = new Map<string, StoredDraft | undefined>();
/** For each form that shows another tab's draft, where that is stored. */
const offered = new Map<string, string>();
const otherTabs = new BroadcastChannel("cockpit:drafts");
let prefix = "draft::";

/** Two projects may be served at one address in turn, and must not see each other's drafts. */
export function keepDraftsFor(root: string): void {
  if (prefix === `draft:${root}:`) return;
  prefix = `draft:${root}:`;
  const fromBeforeReload = storedKeys(prefix).filter((key) => key === ownKey(nameOf(key)));
  for (const key of fromBeforeReload) own.set(nameOf(key), recall(key));
}

const ownKey = (name: string): string => `${prefix}${name}\t${TAB_ID}`;
const nameOf = (key: string): string => key.slice(prefix.length).split("\t")[0]!;

export interface KeptDraft {
  /** Where it is stored. */
  key: string;
  name: string;
  draft: StoredDraft;
}

/** All tabs' drafts for this project, newest first. */
export function storedDrafts(): KeptDraft[] {
  revision.value; // Subscribes the component that asks.
  const found = storedKeys(prefix).map((key) => ({ key, name: nameOf(key), draft: recall<StoredDraft>(key)! }));
  const typed = found.filter(({ draft }) => draft && typedFields(draft).length > 0);
  return typed.sort((a, b) => (b.draft.origin?.time ?? "").localeCompare(a.draft.origin?.time ?? ""));
}

/** Chooses the draft that a form opens with. Later typing in another tab never fills a form that is open and empty. */
export function openDraft(name: string): void {
  if (own.has(name)) return;
  const newest = storedDrafts().find((stored) => stored.name === name);
  if (newest) offered.set(name, newest.key);
}

/** Whether this is the draft that its form has in this tab. */
export function isInUse({ key, name }: KeptDraft): boolean {
  return key === (offered.get(name) ?? ownKey(name));
}

export function readDraft(name: string): StoredDraft | undefined {
  revision.value; // Subscribes the component that asks.
  const key = offered.get(name);
  return key === undefined ? own.get(name) : recall(key);
}

/** Makes this the tab's draft; undefined ends it. */
export function writeDraft(name: string, draft: StoredDraft | undefined): void {
  const kept = draft && typedFields(draft).length > 0 ? draft : undefined;
  own.set(name, kept);
  remember(ownKey(name), kept);
  // This takes over the draft that was offered. If its tab is still open, that tab stores it again.
  const takenOver = offered.get(name);
  if (takenOver !== undefined) remember(takenOver, undefined);
  offered.delete(name);
  revision.value++;
}

/** Removes one of `storedDrafts`, whichever tab has it. */
export function removeDraft(key: string): void {
  forget(key);
  otherTabs.postMessage({ removed: key });
}

/** Takes back `removeDraft`. */
export function restoreDraft({ key, name, draft }: KeptDraft): void {
  if (key === ownKey(name)) return writeDraft(name, draft);
  remember(key, draft);
  revision.value++;
}

function forget(key: string): void {
  if (key === ownKey(nameOf(key))) own.delete(nameOf(key));
  remember(key, undefined);
  revision.value++;
}

/** Takes the words that were sent out of this tab's draft, and out of every other tab's copy of it. */
export function noteSent(name: string, sent: StoredDraft, saved: Values): void {
  const draft = readDraft(name);
  writeDraft(name, draft && { ...draft, ...afterSending(draft, sent, saved), sending: undefined });
  for (const other of storedDrafts()) {
    if (other.name === name && isCoveredBy(other.draft, sent)) forget(other.key);
  }
  otherTabs.postMessage({ key: ownKey(name), sent, saved } satisfies SentNews);
}

/** Whether it is an earlier stage of the draft that was sent, and so holds no word of its own. */
function isCoveredBy(draft: StoredDraft, sent: StoredDraft): boolean {
  return draft.id === sent.id &&
    typedFields(draft).every((field) => sent.values[field]?.startsWith(draft.values[field]!));
}

function onSentElsewhere({ key, sent, saved }: SentNews): void {
  const name = nameOf(key);
  const draft = key.startsWith(prefix) ? own.get(name) : undefined;
  if (!draft || draft.id !== sent.id) return;
  writeDraft(name, isCoveredBy(draft, sent) ? undefined : { ...draft, ...afterSending(draft, sent, saved) });
}

otherTabs.onmessage = ({ data }) => data.removed ? forget(data.removed) : onSentElsewhere(data);

addEventListener("storage", () => {
  // Another tab has taken over a draft that this one still holds.
  for (const [name, draft] of own) {
    if (draft && !recall(ownKey(name))) remember(ownKey(name), draft);
  }
  // A draft that has been sent is gone for good, even if its tab starts another under the same key.
  for (const [name, key] of offered) {
    if (!recall(key)) offered.delete(name);
  }
  revision.value++;
});
