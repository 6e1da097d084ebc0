import { readsAsPosix, shellCommand, shellUnquote } from "../../platform/shell.ts";

export type Redirect = { mode: "read" | "replace" | "append"; path: string };
export type SimpleCommand = { words: string[]; redirects: Redirect[] };

/** Its groups are a separator, a copied descriptor such as `2>&1`, a redirection, and a word with its quotes. */
const TOKEN =
  /[ \t]*(?:(&&|\|\||[|;\n])|(\d?>&\d)|(\d?>>|\d?>|<)|((?:[^\s|&;<>()$`\\"'*?[{~#]|\\[^\n]|'[^']*'|"(?:[^"$`\\]|\\[^\n])*")+)|$)/y;

/**
 * The commands of a shell script that only starts programs and redirects them. Anything that makes the shell look at
 * files or compute words (a glob, a variable, a subshell, a background job) gives undefined.
 */
export function parsePlainScript(script: string): SimpleCommand[] | undefined {
  if (!readsAsPosix(script)) return undefined;
  const commands: SimpleCommand[] = [{ words: [], redirects: [] }];
  let pending: Redirect["mode"] | undefined;
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < script.length;) {
    const match = TOKEN.exec(script);
    if (!match) return undefined;
    const [, separator, , arrow, quoted] = match;
    const command = commands.at(-1)!;
    if (pending && quoted === undefined) return undefined;
    if (separator) commands.push({ words: [], redirects: [] });
    else if (arrow) pending = modeOf(arrow);
    else if (quoted !== undefined) {
      const word = shellUnquote(quoted);
      if (pending) command.redirects.push({ mode: pending, path: word });
      else command.words.push(word);
      pending = undefined;
    }
  }
  return pending ? undefined : commands.filter(({ words, redirects }) => words.length + redirects.length > 0);
}

function modeOf(arrow: string): Redirect["mode"] {
  if (arrow === "<") return "read";
  return arrow.endsWith(">>") ? "append" : "replace";
}

/** A line that needs no shell is recorded as its words, so it is the same command as when typed after `--`. */
export function wordsOf(line: string): string[] {
  const [only, ...others] = parsePlainScript(line) ?? [];
  const needsShell = !only || others.length > 0 || only.redirects.length > 0 || /[<>]/.test(line) ||
    /=|^(cd|exit|export|exec|source|\.|:|time|command)$/.test(only.words[0] ?? "");
  if (!needsShell) return only.words;
  if (line.trim() === "") return [];
  return shellCommand(line);
}
