import { IS_WINDOWS } from "./os.ts";

/** `text` in single quotes, inside which a POSIX shell expands nothing. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** `word` as one word of a POSIX shell command, quoted only if it has to be. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : shellQuote(word);
}

/** Whether the system's shell speaks POSIX. Where it does not, it is `cmd`. */
export const HAS_POSIX_SHELL = !IS_WINDOWS;

/** The command that has the system's shell run a line. */
export function shellCommand(line: string): string[] {
  return HAS_POSIX_SHELL ? ["sh", "-c", line] : ["cmd", "/c", line];
}

/** Whether the system's shell splits a line into the same words as a POSIX shell. */
export function readsAsPosix(line: string): boolean {
  return HAS_POSIX_SHELL || !/[\\%'^]/.test(line);
}
