/** Larger source files are generated or bundled, and would take seconds to parse; they count whole. */
export const SOURCE_BYTES_MAX = 1024 * 1024;

/** Deeper syntax trees would overflow the stack of a recursive walk; their files count whole. */
export const SYNTAX_DEPTH_MAX = 600;
