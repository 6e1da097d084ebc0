/**
 * The source of a pattern for a span of code. Its first group is the backticks, and its second the code. As in
 * CommonMark, only whole runs of backticks open and close one, so a long run is tried once and not at each length.
 */
export const CODE_SPAN = "(?<!`)(`+)(?!`)([^]+?)(?<!`)\\1(?!`)";
