import { CockpitError } from "../base/errors.ts";
import { TEXT_FILE_BYTES_MAX } from "../base/limits.ts";
import { ifPresent, readable } from "./files.ts";

// `ignoreBOM` keeps a BOM in the text, so that writing the text back keeps it in the file.
const strictUtf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const lenientUtf8 = new TextDecoder("utf-8", { ignoreBOM: true });

const encoder = new TextEncoder();

const LONG_TEXT_BYTES_MIN = 16 << 10;

/** A server reads the same file at each call. Outside ASCII, comparing its bytes is several times quicker than decoding. */
let lastLongText: { bytes: Uint8Array; text: string } | undefined;

const LINE_FEED = 0x0a;

const UTF_16_MARKS: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

/** The exact text of a file that people may edit; undefined if it is missing. Invalid UTF-8 is never repaired. */
export function readText(path: string): string | undefined {
  const bytes = readBytes(path);
  return bytes && decodeText(bytes, path);
}

/** As `readText`, for a file that is never written back. That may also be UTF-16, as Windows PowerShell's `>` saves it. */
export function readInputText(path: string): string | undefined {
  const bytes = readBytes(path);
  return bytes && decodeInput(bytes, path);
}

function decodeInput(bytes: Uint8Array, path: string): string {
  const encoding = UTF_16_MARKS[bytes.subarray(0, 2).toHex()];
  return encoding ? new TextDecoder(encoding).decode(bytes) : decodeText(bytes, path);
}

/** The bytes of a text file; undefined if it is missing. */
export function readBytes(path: string): Uint8Array | undefined {
  return ifPresent(() => {
    const real = readable(path);
    if (Deno.statSync(real).size <= TEXT_FILE_BYTES_MAX) return Deno.readFileSync(real);
    const message = `${path} is larger than ${TEXT_FILE_BYTES_MAX / 2 ** 20} MB`;
    throw new CockpitError("too_large", message, "Move its older parts to another file");
  });
}

/** Whether a file still has these bytes, or is still missing. */
export function stillHolds(path: string, bytes: Uint8Array | undefined): boolean {
  const now = readBytes(path);
  if (!now || !bytes) return now === bytes;
  return areSameBytes(now, bytes);
}

/** The runtime cannot compare bytes, and to compare them as texts would allocate more than the rest of a call does. */
function areSameBytes(first: Uint8Array, second: Uint8Array): boolean {
  const { length } = first;
  if (second.length !== length) return false;
  const wordCount = first.byteOffset % 4 === 0 && second.byteOffset % 4 === 0 ? length >> 2 : 0;
  const firstWords = new Int32Array(first.buffer, wordCount > 0 ? first.byteOffset : 0, wordCount);
  const secondWords = new Int32Array(second.buffer, wordCount > 0 ? second.byteOffset : 0, wordCount);
  let word = 0;
  while (word < wordCount && firstWords[word] === secondWords[word]) word++;
  let at = 4 * word;
  while (at < length && first[at] === second[at]) at++;
  return at === length;
}

function rememberIfLong(bytes: Uint8Array, text: string): void {
  if (bytes.length >= LONG_TEXT_BYTES_MIN) lastLongText = { bytes, text };
}

/** The bytes to write for a text that `decodeText` gave, or an edit of it. Do not change them. */
export function encodeText(text: string): Uint8Array {
  const bytes = encoder.encode(text);
  // Half of a surrogate pair is written as U+FFFD, and so reads back as another text.
  if (text.isWellFormed()) rememberIfLong(bytes, text);
  return bytes;
}

/** Decodes UTF-8, or names the first line that is something else. Do not change the bytes afterwards. */
export function decodeText(bytes: Uint8Array, path: string): string {
  if (lastLongText && areSameBytes(lastLongText.bytes, bytes)) return lastLongText.text;
  const text = tryDecode(bytes);
  if (text !== undefined) {
    rememberIfLong(bytes, text);
    return text;
  }
  const message = `${path}:${firstInvalidLine(bytes)} is not valid UTF-8`;
  throw new CockpitError("damaged", message, "Save the file as UTF-8; it was left as it is");
}

function firstInvalidLine(bytes: Uint8Array): number {
  let start = 0;
  for (let line = 1;; line++) {
    const end = bytes.indexOf(LINE_FEED, start);
    if (end === -1 || tryDecode(bytes.subarray(start, end)) === undefined) return line;
    start = end + 1;
  }
}

function tryDecode(bytes: Uint8Array): string | undefined {
  // UTF-16 without a BOM passes for UTF-8, with a NUL in every other byte.
  if (bytes[0] === 0 || bytes[1] === 0) return undefined;
  // The strict decoder is several times slower, and has nothing to add unless a character was replaced.
  const text = lenientUtf8.decode(bytes);
  if (!text.includes("\ufffd")) return text;
  try {
    return strictUtf8.decode(bytes);
  } catch {
    return undefined;
  }
}

/** The text as any checkout or editor would have it: without a BOM, and with plain line ends. */
export function plainText(text = ""): string {
  return text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
}
