import { asCockpitError } from "../base/errors.ts";
import type { RecordGroup, SearchRecord } from "../core/lookup.ts";
import type { Session } from "../core/session.ts";
import { perWorkspace, type Workspace } from "../core/workspace.ts";
import { fold } from "./query.ts";

/** A record as it is filtered and ranked. The record itself is loaded only if it is a hit. */
export type Searchable = Omit<SearchRecord, "title" | "body" | "topic"> & {
  /** The folded title and, from the second line on, body. */
  text: string;
};

export interface LoadedGroup {
  group: RecordGroup;
  stored: Stored;
}

interface Stored {
  version: string | undefined;
  items: Searchable[];
  /** Absent while the items have come from the cache alone. */
  records?: SearchRecord[];
}

const CACHE_VERSION = 2;
/** With fewer changed records than this, loading them again is quicker than rewriting the cache. */
const RECORDS_PER_SAVE = 1_000;
/** A server has the records in memory, and saves them only for other processes. On a long board every write changes enough. */
const SAVE_EVERY_MS = 60_000;

const memoryOf = perWorkspace(({ cache }) => ({
  groups: new Map(cache.read<[string, Stored][]>("search", CACHE_VERSION)),
  /** For each group that has changed since the cache was written, its number of records. */
  unsaved: new Map<string, number>(),
  savedMs: -Infinity,
}));

// A group without a version is loaded for every search, but its records often stay the same objects.
const searchables = new WeakMap<SearchRecord, Searchable>();

function searchable({ kind, id, alias, author, status, time, title, body }: SearchRecord): Searchable {
  return { kind, id, alias, author, status, time, text: fold(`${title}\n${body}`) };
}

/** Every kind's records as they are now. A damaged file of one kind does not stop a search of the others. */
export async function gather(session: Session): Promise<{ loaded: LoadedGroup[]; unsearched: string[] }> {
  const loaded: LoadedGroup[] = [];
  const unsearched: string[] = [];
  const groups: RecordGroup[] = [];
  for (const lookup of Object.values(await session.app.lookups())) {
    try {
      for (const group of await lookup.search?.(session) ?? []) groups.push(group);
    } catch (thrown) {
      unsearched.push(asCockpitError(thrown).message);
    }
  }
  for (const group of groups) {
    try {
      loaded.push(await loadGroup(session.workspace, group));
    } catch (thrown) {
      unsearched.push(asCockpitError(thrown).message);
    }
  }
  saveIfWorthwhile(session.workspace, loaded);
  return { loaded, unsearched };
}

async function loadGroup(workspace: Workspace, group: RecordGroup): Promise<LoadedGroup> {
  const { groups, unsaved } = memoryOf(workspace);
  const { key, version } = group;
  const known = groups.get(key);
  if (known && version !== undefined && known.version === version) return { group, stored: known };
  const records = await group.load();
  const items = records.map((record) => searchables.getOrInsertComputed(record, searchable));
  const stored = { version, items, records };
  groups.set(key, stored);
  if (version !== undefined) unsaved.set(key, items.length);
  return { group, stored };
}

function saveIfWorthwhile(workspace: Workspace, loaded: LoadedGroup[]): void {
  const memory = memoryOf(workspace);
  const changedRecords = memory.unsaved.values().reduce((sum, count) => sum + count, 0);
  if (changedRecords < RECORDS_PER_SAVE || workspace.nowMs() - memory.savedMs < SAVE_EVERY_MS) return;
  const versioned = loaded.filter(({ group }) => group.version !== undefined);
  const saved = versioned.map(({ group, stored: { version, items } }) => [group.key, { version, items }]);
  workspace.cache.write("search", CACHE_VERSION, saved);
  memory.unsaved.clear();
  memory.savedMs = workspace.nowMs();
}

/** The records behind `wanted`, in its order, less any that has just been removed. */
export async function recordsOf(loaded: LoadedGroup[], wanted: Searchable[]): Promise<SearchRecord[]> {
  const isWanted = new Set(wanted);
  const found = new Map<Searchable, SearchRecord>();
  for (const { group, stored } of loaded) {
    if (!stored.items.some((item) => isWanted.has(item))) continue;
    stored.records ??= await group.load();
    for (const [index, item] of stored.items.entries()) {
      const record = stored.records[index];
      if (isWanted.has(item) && record?.id === item.id) found.set(item, record);
    }
  }
  return wanted.map((item) => found.get(item)).filter((record) => record !== undefined);
}
