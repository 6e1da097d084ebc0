const encoder = new TextEncoder();

export function byteLength(text: string): number {
  return encoder.encode(text).length;
}

/** Joins lines with a space, for text that must stay on one line of a file or a reply. */
export function oneLine(text: string): string {
  return text.split(/[\n\r\v\f\u0085\u2028\u2029]+/).map((line) => line.trim()).filter(Boolean).join(" ");
}

/** At most `bytesMax` of UTF-8, cut between characters and marked with an ellipsis. */
export function clip(text: string, bytesMax: number): string {
  if (text.length * 3 <= bytesMax) return text;
  const room = new Uint8Array(bytesMax);
  if (encoder.encodeInto(text, room).read === text.length) return text;
  return text.slice(0, encoder.encodeInto(text, room.subarray(3)).read) + "…";
}

/** "1 task", "2 tasks". */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** A pattern with a class such as `\p{L}` takes milliseconds to build, which plain text can be spared. */
export function isAscii(text: string): boolean {
  return !/[\u0080-\uffff]/.test(text);
}

/** Shows control characters as symbols, so that stored text cannot drive a terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (control) => {
    const code = control.charCodeAt(0);
    return code < 32 ? String.fromCharCode(0x2400 + code) : "\ufffd";
  });
}

/** The line end that a text uses, going by its first. */
export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

/** A flag or variable, unless it is empty or a client left its `${…}` unexpanded. */
export function given(value: string | undefined): string | undefined {
  return value?.trim() && !value.includes("${") ? value : undefined;
}
