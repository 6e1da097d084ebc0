import { escapeInline, unescapeInline } from "../../markdown/escape.ts";
import { wordsOf } from "../../markdown/field.ts";
import type { Line } from "../../markdown/scan.ts";
import { contentEnd, itemEnd } from "../../markdown/sections.ts";
import { insertAfter, removeLines, type Splice } from "../../markdown/splice.ts";
import { WORDS } from "./language.ts";
import { fillSection, sectionOf, type StateLayout } from "./state_file.ts";

/** What people write to say that there are no blockers. Dashes alone would also turn the line into a rule. */
export function isPlaceholder(text: string): boolean {
  return /^[-\s(（_*]*(?![_*])(none|n\/a|[无無]|[暂暫][无無])?[.。)）_*]*$/i.test(text);
}

interface BlockerItem {
  text: string;
  /** The offsets of its words in the file. */
  start: number;
  end: number;
  /** The index of its line. */
  index: number;
  line: Line;
}

/** Every list item of the blockers section, placeholders included. */
export function blockerItems(file: StateLayout): BlockerItem[] {
  return file.sections.filter(({ kind }) => kind === "blockers").flatMap(({ from, to }) =>
    file.lines.slice(from, to).flatMap((line, offset) => {
      if (line.kind !== "item") return [];
      const { value, start, end } = wordsOf(file, line);
      return [{ text: unescapeInline(value), start, end, index: from + offset, line }];
    })
  );
}

export function readBlockers(file: StateLayout): string[] {
  return [...new Set(blockerItems(file).map(({ text }) => text))].filter((text) => !isPlaceholder(text));
}

export function addBlocker(file: StateLayout, text: string): Splice {
  const items = blockerItems(file);
  const written = escapeInline(text);
  const placeholder = items.find((item) => item.text !== "" && isPlaceholder(item.text));
  if (placeholder) return { start: placeholder.start, end: placeholder.end, text: written };
  const last = items.findLast(({ line }) => line.indent <= items[0]!.line.indent);
  const section = sectionOf(file, "blockers");
  if (!last) return fillSection(file, "blockers", [`- ${written}`], section && contentEnd(file, section));
  const lastBullet = file.text.slice(last.line.start, last.start).trimEnd();
  const bullet = lastBullet.replace(/\d+/, (number) => String(Number(number) + 1));
  return insertAfter(file, file.lines[itemEnd(file, last.index) - 1], [`${bullet} ${written}`]);
}

/** Removing the last blocker leaves the placeholder on its line. */
export function removeBlocker(file: StateLayout, text: string): Splice {
  const items = blockerItems(file);
  const { index, start } = items.find((item) => item.text === text)!;
  const end = itemEnd(file, index);
  const alone = items.every((item) => item.index >= index && item.index < end);
  return alone
    ? { start, end: file.lines[end - 1]!.end, text: WORDS[file.language].none }
    : removeLines(file, index, end);
}
