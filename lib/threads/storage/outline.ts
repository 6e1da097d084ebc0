import type { Thread } from "../format/thread.ts";

/** What lists and the overview need of a thread: small enough to cache, so that they open no unchanged file. */
export interface Outline {
  title: string | undefined;
  status: string;
  ball: string;
  /** Who last passed the ball. */
  passer: string;
  updated: string;
  /** The ids of its entries, by author. */
  ids: [agent: string, ids: string[]][];
  last_entry: { entry_id: string; agent: string; title: string } | null;
}

export function outlineOf({ title, status, ball, updated, entries }: Thread): Outline {
  const last = entries.at(-1);
  return {
    title,
    status,
    ball,
    passer: entries.findLast((entry) => entry.ball !== undefined)?.agent ?? "",
    updated,
    ids: Array.from(Map.groupBy(entries, (entry) => entry.agent), ([agent, own]) => [agent, own.map(({ id }) => id)]),
    last_entry: last ? { entry_id: last.id, agent: last.agent, title: last.title } : null,
  };
}

export function idsOf({ ids }: Outline): string[] {
  return ids.reduce<string[]>((all, [, own]) => all.concat(own), []);
}
