import { lineEndOf } from "../../base/text.ts";
import { renderEntry } from "./entry.ts";
import { setHeaderField } from "./header.ts";
import { withFieldsOnLines } from "./reflowed.ts";
import { type Entry, plainLines } from "./thread.ts";

export function startThread(thread: { topic: string; status: string; ball: string; created: string }): string {
  const { topic, status, ball, created } = thread;
  return `# ${topic} — Thread\nStatus: ${status}\nBall: ${ball}\nTopic: ${topic}\nCreated: ${created}\n`;
}

/** Adds the entry after the file's last byte, and gives the header the ball and status that the entry sets. */
export function appendEntry(text: string, entry: Entry): string {
  let edited = withFieldsOnLines(text);
  // Made before the header changes: reading a string after an edit copies all of it, which shows in a long thread.
  const gap = gapAfter(plainLines(edited.slice(-4)));
  const addition = `${gap}---\n${renderEntry(entry)}`.replaceAll("\n", lineEndOf(edited));
  if (entry.status !== undefined) edited = setHeaderField(edited, "Status", entry.status);
  if (entry.ball !== undefined) edited = setHeaderField(edited, "Ball", entry.ball);
  return edited + addition;
}

/** The line ends that leave a blank line after `text`; without one, Markdown takes `---` for an underline. */
export function gapAfter(text: string): string {
  if (text === "" || text.endsWith("\n\n")) return "";
  return text.endsWith("\n") ? "\n" : "\n\n";
}
