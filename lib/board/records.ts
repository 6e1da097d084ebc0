// The board's records as `show` and `search` see them.

import { hashBytes } from "../base/hash.ts";
import type { Lookup, SearchRecord } from "../core/lookup.ts";
import type { Session } from "../core/session.ts";
import type { Projection } from "../store/ledger/ledger.ts";
import { adrLine, findAdr, loadAdrs, withProof } from "./adrs.ts";
import { archivedTasks, archiveVersion } from "./archive/archived.ts";
import { loadBoard } from "./board.ts";
import { BoardFiles } from "./files.ts";
import { type Handover, handoverHeading } from "./format/handover.ts";
import { LAST_HANDOVER } from "./projections.ts";
import { showTask } from "./show_task.ts";
import { handEditsOfSiblings } from "./sibling_files.ts";
import type { BoardFile } from "./starter.ts";
import { statusOf, type Task } from "./task.ts";

/** Every note that was ever left, under the id of its event. */
const HANDOVERS: Projection<(Handover & { id: string })[], "handover.left"> = {
  name: "handovers",
  version: 1,
  types: ["handover.left"],
  initial: () => [],
  apply(notes, { id, data: { replaced, ...note } }) {
    if (replaced) notes.push({ ...replaced, id });
    notes.push({ ...note, id });
  },
};

/** Changes whenever what is shown of a file does. */
function versionOf(session: Session, file: BoardFile): Promise<string> {
  const { workspace } = session;
  const fromSiblings = [session.unmerged(["*"]).map(({ id }) => id), handEditsOfSiblings(workspace)];
  return hashBytes(new TextEncoder().encode(new BoardFiles(workspace).text(file) + JSON.stringify(fromSiblings)));
}

function searchableNote({ id, author, timestamp, body }: Handover & { id: string }): SearchRecord {
  return { kind: "handover", id, title: `Handover from ${author}`, body, author, time: timestamp.replace(" ", "T") };
}

function searchableTask(task: Task): SearchRecord {
  const { id, text, notes, old_id, labels, assignee, pull_request, dropped, criteria, added_notes } = task;
  const parts = [
    notes,
    ...criteria.map((criterion) => criterion.text),
    ...added_notes.map(({ body }) => body),
    dropped,
    labels.join(", "),
    assignee,
    pull_request,
    old_id,
  ];
  const status = statusOf(task);
  return { kind: "task", id, alias: old_id ?? undefined, title: text, body: parts.filter(Boolean).join("\n"), status };
}

export const boardLookup: Lookup = {
  async show(typed, session) {
    const board = await loadBoard(session);
    const { handover } = board;
    if (typed === "handover" && handover) {
      return { kind: "handover", id: typed, text: `${handoverHeading(handover)}\n${handover.body}`, record: handover };
    }
    // A bare number names an ADR, even if it also starts the id of a task.
    if (/^\d+$/.test(typed) && findAdr(await loadAdrs(session), typed)) return undefined;
    return showTask(typed, board, session);
  },

  async search(session) {
    async function present(): Promise<SearchRecord[]> {
      const { tasks, handover } = await loadBoard(session);
      const records = tasks.map(searchableTask);
      return handover ? [...records, searchableNote({ ...handover, id: "handover" })] : records;
    }
    async function earlierNotes(): Promise<SearchRecord[]> {
      const current = (await loadBoard(session)).handover?.body;
      return session.fold(HANDOVERS).filter(({ body }) => body !== current).map(searchableNote);
    }
    const archive = (): SearchRecord[] => [...archivedTasks(session).values()].map(searchableTask);
    const version = await versionOf(session, "state");
    return [
      { key: "board", version: `${version} ${archiveVersion(session)}`, load: present },
      { key: "archive", version: archiveVersion(session), load: archive },
      { key: "handovers", version: `${version} ${session.fold(LAST_HANDOVER).last?.id}`, load: earlierNotes },
    ];
  },
};

export const adrLookup: Lookup = {
  async show(typed, session) {
    const adr = findAdr(await loadAdrs(session), typed);
    if (!adr) return undefined;
    const record = (await withProof(session, [adr]))[0]!;
    const parts = {
      Date: adr.date,
      Proposer: adr.proposer,
      Evidence: adr.rests_on.join(", "),
      Context: adr.context,
      Decision: adr.decision,
      Consequences: adr.consequence,
    };
    const filled = Object.entries(parts).filter(([, value]) => value).map((part) => part.join(": "));
    return { kind: "adr", id: adr.id, text: [`${adrLine(record)}  [${adr.id}]`, ...filled].join("\n"), record };
  },

  async search(session) {
    const load = async (): Promise<SearchRecord[]> =>
      (await loadAdrs(session)).map(({ id, label, title, context, decision, consequence, proposer, status, date }) => {
        const body = [context, decision, consequence].join("\n");
        return { kind: "adr", id: label, alias: id, title, body, author: proposer, status, time: date };
      });
    return [{ key: "adrs", version: await versionOf(session, "decisions"), load }];
  },
};
