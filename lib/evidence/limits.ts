/** A file is parsed whole to read one value from it; a larger one can still be cited as a whole. */
export const CITED_FILE_BYTES_MAX = 64 * 1024 * 1024;
/** A pattern runs in time linear in the text, but a slow linear: this much takes seconds at worst. */
export const SEARCHED_TEXT_BYTES_MAX = 8 * 1024 * 1024;
/** One search takes up to a step for each character and each instruction of the pattern; this many take seconds. */
export const SEARCH_STEPS_MAX = 200_000_000;
/** Each search is linear, but a pattern can scan to the end of the text for every one of its matches. */
export const SEARCH_MS_MAX = 5000;
/** Patterns and keys are typed, and stored with each claim. */
export const PATTERN_CHARS_MAX = 1000;
export const KEY_CHARS_MAX = 1000;
/** Values are compared by walking them, and no result nests this deep. */
export const VALUE_DEPTH_MAX = 100;
/** The ledger is published with the code, so it keeps a larger value as a preview and a hash. */
export const STORED_VALUE_BYTES_MAX = 1000;
/** Each pair of cited numbers gives a difference and a ratio, so the work grows with the square. */
export const PAIRED_NUMBERS_MAX = 32;
/** A claim is a sentence or a short paragraph. */
export const CLAIM_CHARS_MAX = 2000;
/** Each citation is checked at every verdict. */
export const CITATIONS_MAX = 50;
/** One edit can break a run in thousands of places; the first few say what happened. */
export const REASONS_MAX = 20;
/** Enough of a diff to see what changed, within one reply. */
export const DIFF_BYTES_MAX = 4000;
/** A noted verdict stays in the ledger for good, and one edit can break a thousand claims. */
export const NOTED_REASONS_MAX = 3;
/** A run can execute thousands of functions; a graph or a chain that draws them all shows nothing. */
export const DRAWN_INPUTS_MAX = 12;
/** A chain and its diffs are read in one reply. */
export const CHAIN_LINES_MAX = 60;
export const DIFFED_FILES_MAX = 5;
/** Diffing takes time with the square of the lines that differ, and a diff this long is never read. */
export const DIFF_EDITS_MAX = 2000;
/** Each point parses one old version of the file. */
export const METRIC_RUNS_MAX = 500;
/** A test suite is run thousands of times, and only its latest runs can be of the present code. */
export const REPEATS_JUDGED_MAX = 20;
/** How many renewals back a revert can reach and still find a claim's older run. */
export const RENEWALS_JUDGED_MAX = 5;
