// Where values lie along one side of a plot, and which of them get a label.

import { type Scalar, showSetting, sortedBy } from "./choices.ts";

export interface Axis {
  /** From 0 at its start to 100 at its end. */
  place(value: Scalar): number;
  ticks: { place: number; label: string }[];
  /** Absent where a logarithm is not possible: for names, and for numbers that are not all positive. */
  isLogarithmic?: boolean;
}

const TICKS_WANTED = 5;
/** Up to this many values of a setting each get a label. */
const LABELLED_MAX = 8;
/** Numbers that span this factor, as learning rates do, are unreadable on a linear scale. */
const LOGARITHMIC_RATIO_MIN = 50;
/** Of the length, at each end, so that no point lies on the frame. */
const MARGIN = 5;
/** Of the length, between labels. */
const LABEL_GAP_MIN = 9;

function showTick(value: number): string {
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(10));
  return size > 0 && (size < 1e-4 || size >= 1e6) ? rounded.toExponential() : String(rounded);
}

/** Multiples of 1, 2 or 5 times a power of ten. */
function roundNumbers(low: number, high: number): number[] {
  const rough = (high - low) / TICKS_WANTED;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power * 1.3 >= rough)!;
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

function powersOfTen(low: number, high: number): number[] {
  const first = Math.ceil(Math.log10(low));
  return Array.from({ length: Math.floor(Math.log10(high)) - first + 1 }, (_, index) => 10 ** (first + index));
}

/** Drops each label that would touch the one before it. */
function spaced(ticks: Axis["ticks"]): Axis["ticks"] {
  let last = -Infinity;
  return ticks.filter(({ place }) => {
    if (place - last < LABEL_GAP_MIN) return false;
    last = place;
    return true;
  });
}

/** `scale` is "log" or "linear" where the person chose. With `labelsOwn`, a few values are their own labels. */
export function numberAxis(values: number[], scale: string | undefined, labelsOwn = false): Axis {
  const distinct = [...new Set(values)].sort((a, b) => a - b);
  const [low, high] = [distinct[0]!, distinct.at(-1)!];
  const isWide = labelsOwn && high / low >= LOGARITHMIC_RATIO_MIN &&
    !distinct.every((value, index) => value === low + index);
  const isLogarithmic = low > 0 ? (scale ? scale === "log" : isWide) : undefined;
  const measure = (value: number): number => isLogarithmic ? Math.log(value) : value;
  // Values that differ only by the noise of floating point have no range to spread over.
  const isFlat = high - low <= Math.abs(high) * 1e-9;
  function place(value: Scalar): number {
    if (isFlat) return 50;
    return MARGIN + (100 - 2 * MARGIN) * (measure(value as number) - measure(low)) / (measure(high) - measure(low));
  }
  function labelled(): number[] {
    if (isFlat || (labelsOwn && distinct.length <= LABELLED_MAX)) return distinct;
    const powers = isLogarithmic ? powersOfTen(low, high) : [];
    return powers.length > 1 ? powers : roundNumbers(low, high);
  }
  const ticks = labelled().map((value) => ({ place: place(value), label: showTick(value) }));
  return { place, ticks: spaced(ticks), isLogarithmic };
}

/** For values that are not all numbers, such as the names of models: each gets an equal share. */
export function nameAxis(values: Scalar[]): Axis {
  const names = sortedBy([...new Set(values)], (value) => value);
  const places = new Map(names.map((name, index) => [name, 100 * (index + 0.5) / names.length]));
  const ticks = Array.from(places, ([name, place]) => ({ place, label: showSetting(name) }));
  return { place: (value) => places.get(value)!, ticks: spaced(ticks) };
}
