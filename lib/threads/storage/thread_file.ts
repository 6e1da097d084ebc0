import { basename } from "pathe";
import { CockpitError } from "../../base/errors.ts";
import { readText } from "../../store/text_file.ts";
import { conflictLine } from "../format/conflict.ts";
import { type Header, readHeader } from "../format/header.ts";
import { parseThread } from "../format/parse.ts";
import { parseAppended, type ParsedText } from "../format/parse_appended.ts";
import { withHeaderOnLines } from "../format/reflowed.ts";
import { STAMP } from "../format/split.ts";
import type { Thread } from "../format/thread.ts";
import { topicOfFile } from "../topic.ts";
import { type Outline, outlineOf } from "./outline.ts";

/** What is cached of a file. */
export interface FileFacts {
  stamp: string | undefined;
  topic: string;
  isThread: boolean;
  outline: Outline;
}

/** A Markdown file of a threads folder. It is read, and then parsed, only as far as someone asks. */
export class ThreadFile {
  readonly name: string;
  /** Stands for the text in any process; undefined while the file is too fresh for its stat to be trusted. */
  stamp: string | undefined;
  private readonly known: Partial<FileFacts> & Partial<ParsedText>;

  constructor(readonly path: string, known: FileFacts | { text: string; thread?: Thread }) {
    this.name = basename(path);
    this.known = { ...known };
    this.stamp = this.known.stamp;
    if ("text" in known) refuseConflict(path, known.text);
  }

  get text(): string {
    return this.known.text ??= readText(this.path) ?? "";
  }

  get thread(): Thread {
    return this.known.thread ??= parseThread(this.text, this.name.normalize("NFC"));
  }

  get outline(): Outline {
    return this.known.outline ??= outlineOf(this.thread);
  }

  get topic(): string {
    return this.known.topic ??= topicOfFile(this.name, this.header.fields.get("topic")?.value || undefined);
  }

  /** False for the index, a README and other Markdown that shares the folder. Throws for a thread that is unreadable. */
  get isThread(): boolean {
    return this.known.isThread ??= this.checkIsThread();
  }

  /** The same file with the text that it has now. What was parsed of the earlier text is used again where it holds. */
  withText(text: string): ThreadFile {
    const { text: earlierText, thread, stamp } = this.known;
    // Facts that came from the cache, and so have a stamp, may be older than the text that was read after them.
    if (earlierText === text && stamp === undefined) return this;
    const earlier = thread && { text: earlierText!, thread };
    return new ThreadFile(this.path, { text, thread: earlier && parseAppended(earlier, text) });
  }

  toJSON(): FileFacts {
    return { stamp: this.stamp, topic: this.topic, isThread: this.isThread, outline: this.outline };
  }

  private get header(): Header {
    return readHeader(withHeaderOnLines(this.text));
  }

  private checkIsThread(): boolean {
    const { fields, heading = "" } = this.header;
    const hasHeader = fields.has("ball") || fields.has("topic");
    const mustHaveEntries = this.text.includes(STAMP.trim()) || (!hasHeader && heading.endsWith("— Thread"));
    if (!mustHaveEntries) return hasHeader || this.thread.entries.length > 0;
    if (this.thread.entries.length > 0) return true;
    const hint = "Restore the file with git, or give each field a line of its own again; it was left as it is";
    throw new CockpitError("damaged", `${this.path} is a thread, but no entry in it can be read`, hint);
  }
}

/** In a conflict the two sides would be read as one. */
function refuseConflict(path: string, text: string): void {
  const line = conflictLine(text);
  if (line === undefined) return;
  const hint = "Run `cockpit resolve`, or settle the conflict by hand; the file was left as it is";
  throw new CockpitError("damaged", `${path}:${line} has a merge conflict marker`, hint);
}
