import { CockpitError } from "../base/errors.ts";
import { hashText } from "../base/hash.ts";
import { FILE_STEM_BYTES_MAX, TOPIC_CHARS_MAX } from "../base/limits.ts";
import { byteLength, clip, isAscii } from "../base/text.ts";
import { compatFileNameOf } from "../compat/names.ts";

// Windows' devices, and names that mean something else in a folder: agents take CLAUDE.md for their instructions.
const RESERVED_STEM =
  /^(?:(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?:\..*)?|index|readme|agents|claude(?:\.local)?|gemini)$/;

/** The topic as it is stored and compared. */
export function checkTopic(typed: string): string {
  const topic = typed.trim().toWellFormed().normalize("NFC");
  if (topic === "" || /[\p{Cc}\u2028\u2029]/u.test(topic)) {
    throw new CockpitError("usage", "A topic must be one line of text", "Use a short name, such as feature-login");
  }
  if (topic.length > TOPIC_CHARS_MAX) {
    const hint = "Use a short name, and put the rest in the title";
    throw new CockpitError("too_large", `A topic may have ${TOPIC_CHARS_MAX} characters, not ${topic.length}`, hint);
  }
  return topic;
}

/** Letters and digits, with dots, dashes and underscores between them. */
function isPlainStem(topic: string): boolean {
  if (isAscii(topic)) return /^[a-z\d](?:[\w.-]*[a-z\d])?$/i.test(topic);
  return /^[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}._-]*[\p{L}\p{M}\p{N}])?$/u.test(topic);
}

/**
 * A name that no other topic gets, even where case is ignored, and that every clone agrees on. A lower-case word in any
 * script is its own name; anything else is made readable and given a hash.
 */
export function safeStem(topic: string): string {
  // Through upper case, because some letters, such as ß, have a twin only in that direction.
  const isLowerCase = topic === topic.toUpperCase().toLowerCase().normalize("NFC");
  const fits = byteLength(topic) <= FILE_STEM_BYTES_MAX;
  if (isLowerCase && fits && isPlainStem(topic) && !RESERVED_STEM.test(topic)) return topic;
  const words = clip(topic, FILE_STEM_BYTES_MAX - 12).match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-") ?? "thread";
  return `${words}~${hashText(topic).slice(0, 10)}`;
}

export function fileNameOf(topic: string): string {
  return `${safeStem(topic)}.md`;
}

/** The topic of a file: the one that it declares, unless the file has since been given another name. */
export function topicOfFile(name: string, declared: string | undefined): string {
  const stem = name.slice(0, -".md".length).normalize("NFC");
  if (declared === undefined || declared === stem || declared.length > TOPIC_CHARS_MAX) return stem;
  const topic = declared.normalize("NFC");
  return name === compatFileNameOf(declared) || stem === safeStem(topic) ? topic : stem;
}

/** Whether a file in the threads folder can be a thread. Templates start with an underscore. */
export function isThreadName(name: string): boolean {
  return /^(?![._])[^/\\\p{Cc}]+\.md$/u.test(name);
}
