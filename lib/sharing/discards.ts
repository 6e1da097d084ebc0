// Records that were dropped on purpose, and are no longer reported as lost.

import { shortList } from "../base/fit.ts";
import type { RecordKind } from "../core/record_kind.ts";
import { Workspace } from "../core/workspace.ts";
import { appendText, confined } from "../store/files.ts";
import { readText } from "../store/text_file.ts";

declare module "../store/ledger/event.ts" {
  interface EventData {
    /** Events that a commit removed, or whose Markdown went back. No clone is to report or replay them. */
    "events.discarded": { ids: string[] };
    /** Events of another worktree that this write took in, because they settle records of this branch. */
    "events.copied": { ids: string[] };
  }
}

/** The ids of the events that this tree's history has discarded. */
export const discardLog: RecordKind<string[], "events."> = {
  name: "discards",
  version: 1,
  scope: "tree",
  types: ["events."],
  // If a commit removes a discard, the events that it covered are simply reported as lost again.
  expendable: (removed) => removed.filter(({ type }) => type === "events.discarded"),
  initial: () => [],
  apply(ids, { type, data }) {
    if (type !== "events.discarded") return;
    for (const id of data.ids) ids.push(id);
  },
  describe: ({ data }) => shortList(data.ids, 3),
};

const listPath = ({ shared }: Workspace): string => `${shared}/discarded.txt`;

export function discardedInClone(workspace: Workspace): Set<string> {
  return new Set(readText(listPath(workspace))?.split("\n"));
}

export function discardInClone(workspace: Workspace, events: readonly { id: string }[]): void {
  appendText(confined(listPath(workspace), "write"), events.map(({ id }) => `${id}\n`).join(""));
}
