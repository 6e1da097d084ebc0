/** Larger source files are generated or bundled, and would take seconds to parse; they count whole. */
export const SOURCE_BYTES_MAX = 1024 * 1024;

/** The grammars take quadratic time on some input, such as 100,000 comment lines in a row; that file counts whole. */
export const PARSE_WAIT_MS = 5_000;

/** Deeper syntax trees would overflow the stack of a recursive walk; their files count whole. */
export const SYNTAX_DEPTH_MAX = 600;

/** A diff's cost grows with the square of its edits; past this many lines, a review reads the whole file. */
export const DIFF_EDITS_MAX = 2000;

/** Short enough for an MCP client to get its reply; after this, the built-in graph stands alone. */
export const GRAPHIFY_WAIT_MS = 40_000;

/** open-code-review's own default budget for one part of a change. */
export const OPEN_CODE_REVIEW_WAIT_MS = 15 * 60_000;

/** The message of a finding. Longer ones from another reviewer are cut. */
export const FINDING_CHARS_MAX = 500;
/** Each version of a file adds an entry. This holds a large project several times over; the oldest go first. */
export const PARSE_CACHE_BYTES_MAX = 128 << 20;
