// Turns what a program wrote to a terminal into the text that a person saw there.
// deno-lint-ignore-file no-control-regex -- terminals are steered by control characters

import { SCREEN_LINE_CHARS_MAX, SCREEN_LINES_MAX } from "../../base/limits.ts";

const CONTROL =
  /\x1b\[([0-?]*)[ -/]*([@-~])|\x1b[\]P_^X][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]|[\0-\x08\n-\x1f\x7f]/g;
const UNFINISHED_CONTROL = /\x1b(?:\[[0-?]*[ -/]*|[\]P_^X][^\x07\x1b\n]*\x1b?|[ -/]*)$/;

/**
 * The last lines of a terminal, which a program can still redraw. Lines never wrap, so that the text does not depend on
 * the window's width. Writing into a line drops the rest of it, or a shorter number would keep the old one's last digits.
 */
export class Screen {
  #lines = [""];
  #row = 0;
  #column = 0;
  #saved = { row: 0, column: 0 };
  /** The start of an escape sequence that the next piece will complete. */
  #unfinished = "";

  /** `keep` gets the text that has scrolled out of the program's reach. */
  constructor(private readonly keep: (text: string) => void) {}

  write(piece: string): void {
    const all = this.#unfinished + piece;
    const unfinished = UNFINISHED_CONTROL.exec(all)?.[0] ?? "";
    this.#unfinished = unfinished.length < SCREEN_LINE_CHARS_MAX ? unfinished : "";
    const text = all.slice(0, all.length - unfinished.length);
    let printedTo = 0;
    for (const { 0: control, 1: argument, 2: command, index } of text.matchAll(CONTROL)) {
      this.#print(text.slice(printedTo, index));
      printedTo = index + control.length;
      this.#obey(command ?? control, Number(argument) || 0);
    }
    this.#print(text.slice(printedTo));
    if (this.#line.length > SCREEN_LINE_CHARS_MAX) this.flush();
    else if (this.#row > SCREEN_LINES_MAX * 2) this.#scroll(this.#row - SCREEN_LINES_MAX);
  }

  /** Hands over what is still on the screen. */
  flush(): void {
    while (this.#lines.length > this.#row + 1 && this.#lines.at(-1)!.trim() === "") this.#lines.pop();
    this.#scroll(this.#lines.length - 1);
    this.keep(this.#lines[0]!);
    this.#lines = [""];
    this.#row = 0;
    this.#column = 0;
  }

  get #line(): string {
    return this.#lines[this.#row] ?? "";
  }

  #print(text: string): void {
    if (text === "") return;
    this.#lines[this.#row] = this.#line.slice(0, this.#column).padEnd(this.#column) + text;
    this.#column += text.length;
  }

  #moveTo(row: number, column: number): void {
    this.#row = Math.max(0, Math.min(row, this.#lines.length + SCREEN_LINES_MAX));
    this.#column = Math.max(0, Math.min(column, SCREEN_LINE_CHARS_MAX));
    while (this.#lines.length <= this.#row) this.#lines.push("");
  }

  /** `command` is a control character, a short escape sequence, or the letter that ends a long one. */
  #obey(command: string, argument: number): void {
    const row = this.#row;
    const column = this.#column;
    const steps = argument || 1;
    switch (command) {
      case "\n":
      case "E":
        return this.#moveTo(row + steps, 0);
      case "\r":
      case "G":
        return this.#moveTo(row, steps - 1);
      case "\b":
      case "D":
        return this.#moveTo(row, column - steps);
      case "C":
        return this.#moveTo(row, column + steps);
      case "A":
      case "\x1bM":
        return this.#moveTo(row - steps, column);
      case "B":
        return this.#moveTo(row + steps, column);
      case "F":
        return this.#moveTo(row - steps, 0);
      case "H":
      case "f":
        // A position in the window cannot be mapped to the text, so what follows gets a line of its own.
        return this.#moveTo(this.#lines.length - (this.#lines.at(-1) === "" ? 1 : 0), 0);
      case "s":
      case "\x1b7":
        this.#saved = { row, column };
        return;
      case "u":
      case "\x1b8":
        return this.#moveTo(this.#saved.row, this.#saved.column);
      case "K":
        this.#lines[row] = argument === 0 ? this.#line.slice(0, column) : "";
        return;
      case "J":
        if (argument === 0) this.#lines.splice(row, Infinity, this.#line.slice(0, column));
        return;
    }
  }

  #scroll(count: number): void {
    this.keep(this.#lines.splice(0, count).map((line) => `${line.trimEnd()}\n`).join(""));
    this.#row -= count;
    this.#saved.row -= count;
  }
}

/** `printed` without its escape codes, and with each redrawn line as it was last drawn. */
export function asSeen(printed: string): string {
  let seen = "";
  const screen = new Screen((text) => seen += text);
  screen.write(printed);
  screen.flush();
  return seen;
}
