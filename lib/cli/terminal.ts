import { CockpitError } from "../base/errors.ts";
import { REQUEST_BYTES_MAX } from "../base/limits.ts";
import { clip, oneLine, printable } from "../base/text.ts";
import { type Stream, writeRaw } from "../base/write_raw.ts";

const PROGRESS_AFTER_MS = 500;
let progressShown = false;

/** Prints text that may hold anything a user stored. Only a terminal gets colour. */
export function print(stream: Stream, text: string): void {
  clearProgress();
  if (text === "") return;
  const safe = printable(text.replaceAll("\r\n", "\n"));
  writeRaw(stream, `${stream.isTerminal() && !Deno.noColor ? coloured(safe) : safe}\n`);
}

/** JSON escapes the other control characters, but a terminal also obeys these. */
export function printJson(value: object): void {
  clearProgress();
  const escape = (control: string): string => `\\u00${control.charCodeAt(0).toString(16)}`;
  writeRaw(Deno.stdout, `${JSON.stringify(value).replace(/[\x7f-\x9f]/g, escape)}\n`);
}

function coloured(text: string): string {
  return text
    .replace(/^(\S.{0,60}:)$/gm, "\x1b[1m$1\x1b[0m")
    .replace(/^(error:)|\b(stale)\b/gm, "\x1b[31m$1$2\x1b[0m")
    .replace(/\bvalid\b/g, "\x1b[32m$&\x1b[0m")
    .replace(/\b(task|adr|run|claim|decision|ev)-[0-9a-z]{6,12}\b/g, "\x1b[36m$&\x1b[0m");
}

/** One line that rewrites itself, once a command has taken long enough for a person to wonder. */
export function showProgress(message: string): void {
  if (performance.now() < PROGRESS_AFTER_MS || !Deno.stderr.isTerminal()) return;
  writeRaw(Deno.stderr, `\r\x1b[K${clip(printable(oneLine(message)), 78)}`);
  progressShown = true;
}

function clearProgress(): void {
  if (progressShown) writeRaw(Deno.stderr, "\r\x1b[K");
  progressShown = false;
}

export function readStdin(): string {
  const bytes = new Uint8Array(REQUEST_BYTES_MAX + 1);
  let filled = 0;
  while (filled < bytes.length) {
    const count = Deno.stdin.readSync(bytes.subarray(filled));
    if (!count) break;
    filled += count;
  }
  if (filled > REQUEST_BYTES_MAX) {
    const message = `Standard input is larger than ${REQUEST_BYTES_MAX / 2 ** 20} MB`;
    throw new CockpitError("too_large", message, "Put the text in a file of the repository, and refer to that");
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes.subarray(0, filled));
  } catch {
    throw new CockpitError("usage", "Standard input is not valid UTF-8", "Convert it to UTF-8 first");
  }
}
