// Threads as this worktree sees them: its own files, and the entries that sibling worktrees have not merged yet.

import { CockpitError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import type { Session } from "../core/session.ts";
import { isThreadEvent, type ThreadEventData } from "./events.ts";
import { interleave } from "./format/interleave.ts";
import type { Entry, Thread } from "./format/thread.ts";
import { type DamagedFile, readThreadFile, surveyFolder } from "./storage/folder.ts";
import type { Home } from "./storage/home.ts";
import { locateTopic } from "./storage/locate.ts";
import { type Outline, outlineOf } from "./storage/outline.ts";
import type { ThreadFile } from "./storage/thread_file.ts";
import { fileNameOf } from "./topic.ts";

export interface ThreadView {
  topic: string;
  /** Undefined for a thread that only a sibling has. */
  file: ThreadFile | undefined;
  /** With the unmerged entries. Asking for `thread` may read the file; asking for `outline` seldom does. */
  content: { thread: Thread; outline: Outline };
  /** The branch of each entry that is not in the file. */
  unmerged: ReadonlyMap<string, string>;
}

type SiblingEntry = ThreadEventData & { entry: Entry; branch: string };

const NONE: ReadonlyMap<string, string> = new Map();

export async function viewAll(session: Session, home: Home): Promise<{ views: ThreadView[]; damaged: DamagedFile[] }> {
  const { files, damaged } = surveyFolder(home.folder, home.cache);
  const siblings = await siblingEntries(session, home);
  const byTopic = Map.groupBy(files, (file) => file.topic);
  const topics = new Set([...byTopic.keys(), ...siblings.keys()]);
  return { views: Array.from(topics, (topic) => viewOf(topic, byTopic.get(topic), siblings.get(topic))), damaged };
}

/** The thread, if there is one, and the path of the file that holds it or would. */
export async function viewTopic(session: Session, home: Home, typed: string) {
  const path = `${home.folder}/${locateTopic(home.folder, typed)}`;
  const files = [...new Set([path, `${home.folder}/${fileNameOf(typed)}`])]
    .map(readThreadFile).filter((file): file is ThreadFile => file?.isThread === true);
  const topic = files[0]?.topic ?? typed;
  const siblings = (await siblingEntries(session, home)).get(topic);
  return { path, view: files.length > 0 || siblings ? viewOf(topic, files, siblings) : undefined };
}

export async function unknownTopic(session: Session, home: Home, topic: string): Promise<CockpitError> {
  const topics = (await viewAll(session, home)).views.map((view) => view.topic);
  const hint = `${didYouMean(topic, topics)}\`cockpit threads\` lists the topics, and \`say\` starts a new one`;
  return new CockpitError("not_found", `Thread "${topic}" not found`, hint);
}

async function siblingEntries(session: Session, home: Home): Promise<Map<string, SiblingEntry[]>> {
  const events = home.travels ? (await session.unmerged()).filter(isThreadEvent) : [];
  const entries = events.flatMap(({ data, branch }) => data.entry ? [{ ...data, entry: data.entry, branch }] : []);
  return Map.groupBy(entries, (each) => each.topic);
}

/** A topic has two files if it was started here before the one that Watercooler named had arrived. */
function viewOf(topic: string, files: ThreadFile[] = [], siblings: SiblingEntry[] = []): ThreadView {
  const file = files.length > 1 ? files.find(({ name }) => name !== fileNameOf(topic)) : files[0];
  if (file && files.length === 1 && siblings.length === 0) return { topic, file, content: file, unmerged: NONE };
  const own = new Set(file?.thread.entries.map(({ id }) => id));
  const stored = files.map(({ thread }) => thread.entries).reduce(interleave, []);
  const held = new Set(stored.map(({ id }) => id));
  const absent = siblings.filter(({ entry }) => !held.has(entry.id)).sort((a, b) => a.entry.clock - b.entry.clock);
  const entries = interleave(stored, absent.map(({ entry }) => entry));
  // The same rule as in a merge, so that merging changes nothing that was shown.
  const current = (key: "ball" | "status") => {
    const setter = entries.findLast((entry) => entry[key] !== undefined);
    return setter && !own.has(setter.id) ? setter[key]! : (file?.thread ?? absent.at(-1)!)[key];
  };
  const { title, opening = "" } = file?.thread ?? {};
  const updated = entries.at(-1)?.time ?? "";
  const thread = { title, opening, entries, updated, ball: current("ball"), status: current("status") };
  const unmerged = new Map(absent.map(({ entry, branch }) => [entry.id, branch]));
  return { topic, file, content: { thread, outline: outlineOf(thread) }, unmerged };
}
