import { hashBytes } from "../base/hash.ts";
import { matchId } from "../base/ids.ts";
import type { RecordGroup, SearchRecord, Shown } from "../core/feature.ts";
import type { Session } from "../core/session.ts";
import type { Projection } from "../store/ledger/ledger.ts";
import { adrLine, findAdr, loadAdrs, withProof } from "./adrs.ts";
import { loadBoard } from "./board.ts";
import type { BoardEvents } from "./events.ts";
import { BoardFiles } from "./files.ts";
import type { Handover } from "./format/handover.ts";
import { notesOf } from "./format/task_list.ts";
import { handoverHeading } from "./operations/handover.ts";
import { LAST_HANDOVER } from "./projections.ts";
import { taskLine, Tasks } from "./tasks/views.ts";

/** Every note that was ever left, under the id of its event. */
const HANDOVERS: Projection<(Handover & { id: string })[]> = {
  name: "handovers",
  version: 1,
  types: ["handover.left"],
  initial: () => [],
  apply(notes, { id, data }) {
    const { replaced, ...note } = data as BoardEvents["handover.left"];
    notes.push(...replaced ? [{ ...replaced, id }] : [], { ...note, id });
  },
};

export async function showBoardRecord(typed: string, session: Session): Promise<Shown | undefined> {
  const files = new BoardFiles(session.workspace);
  const tasks = await Tasks.load(session, files);
  const { handover, byId } = tasks.board;
  if (typed === "handover" && handover) {
    return { kind: "handover", id: typed, text: `${handoverHeading(handover)}\n${handover.body}`, record: handover };
  }
  const adr = findAdr(await loadAdrs(session, files), typed);
  if (adr) {
    const record = (await withProof(session, [adr]))[0]!;
    const parts = {
      Date: adr.date,
      Proposer: adr.proposer,
      Evidence: adr.rests_on.join(", "),
      Context: adr.context,
      Decision: adr.decision,
      Consequences: adr.consequence,
    };
    const text = [
      `${adrLine(record)}  [${adr.id}]`,
      ...Object.entries(parts).filter(([, value]) => value).map((part) => part.join(": ")),
    ].join("\n");
    return { kind: "adr", id: adr.id, text, record };
  }
  const task = byId.get(typed) ?? matchId(byId.values(), typed);
  if (!task) return undefined;
  const [view, ...children] = await tasks.views(
    [task, ...tasks.board.tasks.filter(({ parent }) => parent === task.id)],
    session,
  );
  const file = files.state();
  const notes = file.byId.has(task.id) ? notesOf(file, file.byId.get(task.id)!) : "";
  const text = [
    taskLine(view!, false),
    task.parent && `Part of ${task.parent}`,
    task.after.length > 0 && `After ${task.after.join(", ")}`,
    view!.rests_on.length > 0 && `Rests on ${view!.rests_on.join(", ")}`,
    notes,
    ...children.map((child) => `  ${taskLine(child, false)}`),
  ].filter(Boolean).join("\n");
  return { kind: "task", id: task.id, text, record: { ...view, notes } };
}

export async function boardRecords(session: Session): Promise<RecordGroup[]> {
  const files = new BoardFiles(session.workspace);
  const siblings = (await session.unmerged()).map(({ id }) => id).join();
  const versionOf = (text = "") => hashBytes(new TextEncoder().encode(text + siblings));
  const note = ({ id, author, timestamp, body }: Handover & { id: string }): SearchRecord => (
    { kind: "handover", id, title: `Handover from ${author}`, body, author, time: timestamp.replace(" ", "T") }
  );
  async function state(): Promise<SearchRecord[]> {
    const { tasks, handover } = await loadBoard(session, files);
    const file = files.state();
    const records = tasks.map(({ id, text, completed }) => (
      {
        kind: "task",
        id,
        title: text,
        body: file.byId.has(id) ? notesOf(file, file.byId.get(id)!) : "",
        status: completed ? "done" : "open",
      }
    ));
    return handover ? [...records, note({ ...handover, id: "handover" })] : records;
  }
  async function adrs(): Promise<SearchRecord[]> {
    return (await loadAdrs(session, files)).map((
      { label, title, context, decision, consequence, proposer, status, date },
    ) => (
      {
        kind: "adr",
        id: label,
        title,
        body: [context, decision, consequence].join("\n"),
        author: proposer,
        status,
        time: date,
      }
    ));
  }
  async function earlier(): Promise<SearchRecord[]> {
    const current = (await loadBoard(session, files)).handover?.body;
    return session.fold(HANDOVERS).filter(({ body }) => body !== current).map(note);
  }
  const board = await versionOf(files.text("state"));
  return [
    { key: "board", version: board, load: state },
    { key: "adrs", version: await versionOf(files.text("decisions")), load: adrs },
    { key: "handovers", version: `${board} ${session.fold(LAST_HANDOVER).last?.id}`, load: earlier },
  ];
}
