// Users' text goes into a file in ways that cannot change its structure, and that read back exactly.

/** Text for one line: it can neither open nor close a comment. Markdown shows the backslashes as nothing. */
export function escapeInline(text: string): string {
  return text.replace(/<(\\*)!--/g, "<\\$1!--").replace(/--(\\*)>/g, "--\\$1>");
}

export function unescapeInline(text: string): string {
  return text.includes("\\") ? text.replace(/--\\(\\*)>/g, "--$1>").replace(/<\\(\\*)!--/g, "<$1!--") : text;
}

/** Any text as the lines of a block quote. A carriage return would end the line, so it is written as an entity. */
export function quote(text: string): string[] {
  const encoded = text.replace(/&((?:amp;)*#13;)/g, "&amp;$1").replaceAll("\r", "&#13;");
  return encoded.split("\n").map((line) => line === "" ? ">" : `> ${line}`);
}

export function unquote(lines: readonly string[]): string {
  const encoded = lines.map((line) => line.replace(/^\s*> ?/, "")).join("\n");
  return encoded.replaceAll("&#13;", "\r").replace(/&amp;((?:amp;)*#13;)/g, "&$1");
}

export function splitLines(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

/** Removes the indentation that all lines share. */
export function dedent(lines: readonly string[]): string[] {
  const shared = lines.reduce(
    (least, line) => line.trim() ? Math.min(least, line.length - line.trimStart().length) : least,
    Infinity,
  );
  return lines.map((line) => line.slice(shared));
}
