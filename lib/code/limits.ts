/** Larger source files are generated or bundled, and would take seconds to parse; they count whole. */
export const SOURCE_BYTES_MAX = 1024 * 1024;

/** Deeper syntax trees would overflow the stack of a recursive walk; their files count whole. */
export const SYNTAX_DEPTH_MAX = 600;

/** A diff's cost grows with the square of its edits; past this many lines, a review reads the whole file. */
export const DIFF_EDITS_MAX = 2000;
