/** `text` in single quotes, inside which a POSIX shell expands nothing. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** `word` as one word of a POSIX shell command, quoted only if it has to be. */
export function shellWord(word: string): string {
  return /^[\w./:+-]+$/.test(word) ? word : shellQuote(word);
}
