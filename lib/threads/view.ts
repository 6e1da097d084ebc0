// Threads as this worktree sees them: its own files, and the entries that sibling worktrees have not merged yet.

import { CockpitError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import type { Session } from "../core/session.ts";
import { isThreadEvent, type ThreadEventData } from "./events.ts";
import { type DamagedFile, readThreadFile, surveyFolder } from "./folder.ts";
import { interleave } from "./format/interleave.ts";
import type { Entry, Thread } from "./format/thread.ts";
import type { Home } from "./home.ts";
import { locateTopic } from "./locate.ts";
import { type Outline, outlineOf } from "./outline.ts";
import type { ThreadFile } from "./thread_file.ts";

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
  const views = files.map((file) => viewOf(file.topic, file, siblings.get(file.topic)));
  for (const file of files) siblings.delete(file.topic);
  for (const [topic, entries] of siblings) views.push(viewOf(topic, undefined, entries));
  return { views, damaged };
}

/** The thread, if there is one, and the path of the file that holds it or would. */
export async function viewTopic(session: Session, home: Home, topic: string) {
  const path = `${home.folder}/${locateTopic(home, topic)}`;
  const found = readThreadFile(path);
  const file = found?.isThread ? found : undefined;
  const siblings = (await siblingEntries(session, home)).get(file?.topic ?? topic);
  return { path, view: file || siblings ? viewOf(file?.topic ?? topic, file, siblings) : undefined };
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

function viewOf(topic: string, file: ThreadFile | undefined, siblings: SiblingEntry[] = []): ThreadView {
  const held = siblings.length > 0 ? new Set(file?.thread.entries.map((entry) => entry.id)) : undefined;
  const absent = siblings.filter(({ entry }) => !held!.has(entry.id)).sort((a, b) => a.entry.clock - b.entry.clock);
  if (file && absent.length === 0) return { topic, file, content: file, unmerged: NONE };
  const unmerged = new Map(absent.map(({ entry, branch }) => [entry.id, branch]));
  const entries = interleave(file?.thread.entries ?? [], absent.map(({ entry }) => entry));
  // The same rule as in a merge, so that merging changes nothing that was shown.
  const current = (key: "ball" | "status") => {
    const setter = entries.findLast((entry) => entry[key] !== undefined);
    return setter && unmerged.has(setter.id) ? setter[key]! : (file?.thread ?? absent.at(-1)!)[key];
  };
  const { title = topic, opening = "" } = file?.thread ?? {};
  const updated = entries.at(-1)!.time;
  const thread = { title, opening, entries, updated, ball: current("ball"), status: current("status") };
  return { topic, file, content: { thread, outline: outlineOf(thread) }, unmerged };
}
