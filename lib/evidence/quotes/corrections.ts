// Turns a mismatch into new digits, in the format and precision of the old ones.

import { rewriteDigits } from "./line_numbers.ts";
import { DOUBTS, type Mismatch } from "./readings.ts";

/** Puts `text` in the place of some of a line's characters. */
export interface Correction {
  start: number;
  end: number;
  text: string;
  /** The number before and after, as a reader sees it. */
  was: string;
  now: string;
}

/** The correction, or why none is made. */
export function correctionOf({ number, amount, doubt }: Mismatch, line: string): Correction | string {
  if (amount === undefined) return DOUBTS[doubt!];
  if (number.mayBeNoDeviation) return DOUBTS.mayBeSpread;
  if (!number.digits) return "its digits cannot be told from others in the line";
  if (number.isCompact) {
    const text = String(Math.round(amount / (2 * number.slack)));
    return { ...number.digits, text, was: number.written, now: text };
  }
  const power = Number(/e([-+]?\d+)/i.exec(number.written)?.[1] ?? 0);
  const mantissa = amount / 10 ** power;
  const old = line.slice(number.digits.start, number.digits.end);
  // "About 1,200" is rounded to hundreds, and has no decimals.
  const decimals = Math.max(0, Math.round(power - Math.log10(2 * number.slack)));
  const step = 2 * number.slack / 10 ** power;
  const text = rewriteDigits(old, step > 1 ? Math.round(mantissa / step) * step : mantissa, decimals);
  if (power !== 0 && !(Math.abs(mantissa) >= 1 && Math.abs(mantissa) < 10)) return "it needs another power of ten";
  if (amount !== 0 && !/[1-9]/.test(text) && !number.centre) return "it would round to zero";
  const seen = (digits: string): string => digits.replace(/\{,\}|\\,/g, ",").replaceAll("~", " ");
  return { ...number.digits, text, was: number.written, now: number.written.replace(seen(old), seen(text)) };
}

export function corrected(text: string, corrections: Pick<Correction, "start" | "end" | "text">[]): string {
  const lastFirst = corrections.toSorted((a, b) => b.start - a.start);
  return lastFirst.reduce((rest, { start, end, text }) => rest.slice(0, start) + text + rest.slice(end), text);
}
