import { asCockpitError } from "../../base/errors.ts";
import type { RecordGroup, SearchRecord } from "../../core/feature.ts";
import type { Session } from "../../core/session.ts";
import { perWorkspace } from "../../core/workspace.ts";

const loadedGroups = perWorkspace(() => new Map<string, { version: string | undefined; records: SearchRecord[] }>());

/** Every feature's records as they are now. A damaged file of one feature does not stop a search of the others. */
export async function gatherRecords(session: Session): Promise<{ records: SearchRecord[]; unsearched: string[] }> {
  const loaded = loadedGroups(session.workspace);
  async function load({ key, version, load }: RecordGroup): Promise<SearchRecord[]> {
    if (version === undefined || loaded.get(key)?.version !== version) {
      loaded.set(key, { version, records: await load() });
    }
    return loaded.get(key)!.records;
  }
  const records: SearchRecord[] = [];
  const unsearched: string[] = [];
  const note = (thrown: unknown) => (unsearched.push(asCockpitError(thrown).message), []);
  for (const feature of session.features) {
    for (const group of await Promise.try(() => feature.records?.(session) ?? []).catch(note)) {
      for (const record of await load(group).catch(note)) records.push(record);
    }
  }
  return { records, unsearched };
}
