// Finds the words of any shell line, valid or not. It only locates them, so that all else stays as it was typed.

import { QUOTED, shellUnquote } from "../../../platform/shell.ts";

/** `${NAME}` and the list in `NAME=(a b)` may hold spaces. */
const BRACKETED = String.raw`\$\{[^}]*\}?|=\([^)]*\)?`;
const WORD = String.raw`(?:${QUOTED}|${BRACKETED}|[^\s;&|()<>\x60])+`;
const COMMAND_END = String.raw`[;&|()\x60\n]`;
const LINE_CONTINUATION = String.raw`\\\r?\n`;
/** A redirection may come anywhere in a command, and is not one of its words. A here-string is data, so it is one. */
const REDIRECTION = String.raw`<<<|\d?[<>]{1,2}&?[ \t]*${WORD}`;
const TOKEN = new RegExp(`${LINE_CONTINUATION}|${REDIRECTION}|(?<end>${COMMAND_END})|(?<word>${WORD})`, "gs");

/** Replaces a `$` that the shell expands, to tell it from one in a password. No argument can hold this character. */
const EXPANDS = "\0";

interface Word {
  start: number;
  typed: string;
  /** It becomes a command's input: it is a here-string, or is echoed into a pipe. */
  isInput: boolean;
}

function commandsOf(line: string): Word[][] {
  const commands: Word[][] = [[]];
  let previous = "";
  for (const { 0: token, groups, index } of line.matchAll(TOKEN)) {
    const command = commands.at(-1)!;
    if (token === "|" && /^(echo|printf)$/.test(command[0]?.typed ?? "")) {
      for (const word of command.slice(1)) word.isInput = true;
    }
    if (groups!.end) commands.push([]);
    if (groups!.word) command.push({ start: index, typed: groups!.word, isInput: previous === "<<<" });
    previous = token;
  }
  return commands;
}

/** Whether the shell fills in all of a value, as for `$TOKEN` or the `$` of `$(command)`: it gives nothing away. */
export function isReference(value: string): boolean {
  return value === "" || (value.startsWith(EXPANDS) && /^(\w*|\{\w+\})$/.test(value.slice(1)));
}

/** `text` in the quotes that `typed` had, if it still needs any. It is for reading, and is never run. */
function quotedLike(typed: string, text: string): string {
  const quote = /["']/.exec(typed)?.[0];
  return quote && /[\s;&|()<>"']/.test(text) ? quote + text + quote : text;
}

/** Passes the words of each command in `line` through `rewrite`, which must give as many back. */
export function rewriteCommands(line: string, rewrite: (words: string[], isInput: boolean[]) => string[]): string {
  let rewritten = "";
  let copiedTo = 0;
  for (const command of commandsOf(line)) {
    const before = command.map(({ typed }) => shellUnquote(typed, EXPANDS));
    const after = rewrite(before, command.map(({ isInput }) => isInput));
    for (const [at, { start, typed }] of command.entries()) {
      if (after[at] === before[at]) continue;
      rewritten += line.slice(copiedTo, start) + quotedLike(typed, after[at]!.replaceAll(EXPANDS, "$"));
      copiedTo = start + typed.length;
    }
  }
  return rewritten + line.slice(copiedTo);
}
