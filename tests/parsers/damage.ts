import * as fc from "fast-check";

/** What means something in one of the formats, or has surprised a parser before. */
const PIECES = [
  ..."\n\r\t \"'`\\#>*_-=~|,;:.%$&/()[]{}<\0\x1b\ufeff\u00a0\u2028İß😀",
  ...["\r\n", "\n\n", "    ", "<!--", "-->", "```", "---\n", "- [ ] ", "## ", "<<<<<<< a\n", "0", "-1", "1e999", "0.5"],
  ...["null", "[]", "{}", "true", "__proto__", "constructor", "$&", "9".repeat(20)],
];

/** The sample after a few edits. Each replaces a stretch with a piece, with nothing, or with another stretch. */
export function damaged(sample: string): fc.Arbitrary<string> {
  // Unbiased, so that edits fall all over the sample and not mostly at its ends.
  const place = fc.noBias(fc.nat(sample.length));
  const stretch = fc.tuple(place, fc.nat(80)).map(([start, length]) => sample.slice(start, start + length));
  const edit = fc.record({
    start: place,
    length: fc.oneof(fc.constant(0), fc.nat(40)),
    text: fc.oneof(fc.noBias(fc.constantFrom(...PIECES)), fc.constant(""), stretch),
  });
  return fc.array(edit, { minLength: 1, maxLength: 4 }).map((edits) =>
    edits.reduce((all, { start, length, text }) => all.slice(0, start) + text + all.slice(start + length), sample)
      .toWellFormed()
  );
}
