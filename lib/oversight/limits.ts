/** Reflog entries read at once. Older movements of HEAD count as arrivals. */
export const REFLOG_ENTRIES_MAX = 1_000;
/** Unreported commits remembered for one file, so that checking one out again does not excuse it. */
export const DEBTS_PER_FILE_MAX = 20;
/** Reported contents of one file that it may go back to without a new report. */
export const VERSIONS_PER_FILE_MAX = 20;
/** Changes whose functions are named in one call. Each costs two parses the first time. */
export const DETAILED_CHANGES_MAX = 40;
/** A file that is parsed or shown as a diff. */
export const DIFF_FILE_BYTES_MAX = 1024 * 1024;
/** The time that one call spends on diffs. */
export const DIFF_WAIT_MS = 2_000;
/** Paths that a reply or an event names before it gives a count. */
export const PATHS_NAMED_MAX = 20;
/** A question, an option, a comment, or the summary of a report. */
export const STATEMENT_CHARS_MAX = 2_000;
/** Options of one decision. */
export const OPTIONS_MAX = 10;
/** Open decisions that broken claims may raise. More would bury the questions that agents ask. */
export const OPEN_BREAKS_MAX = 10;
/** How long the answer to an automatic decision is announced, and any answer stays in the overview. */
export const ANSWER_NEWS_MS = 24 * 3_600_000;
/** Different settings tried without gain that make a circle. */
export const CIRCLE_SETTINGS_MIN = 3;
/** The newest runs that are searched for circles. */
export const CIRCLE_RUNS_MAX = 100;
/** The newest runs of one script that are compared. */
export const STREAK_RUNS_MAX = 20;
/** The part of a line that is compared as a setting. */
export const SETTING_CHARS_MAX = 300;
/** A streak ends when its script has not run for this long. */
export const CIRCLE_IDLE_MS = 24 * 3_600_000;
/** A larger file is data, whatever its extension. */
export const CONFIG_BYTES_MAX = 64 * 1024;
/** How long `cockpit_decide` waits for the answer, unless the call says otherwise. */
export const DECIDE_WAIT_SECONDS = 20;
/** How long `cockpit_wait` sleeps by default. Several clients give up on a tool after 60 s. */
export const TOOL_WAIT_SECONDS = 45;
/** The longest wait of any kind. */
export const WAIT_SECONDS_MAX = 7 * 86_400;
/** Files, found or reported at once, of which a copy is kept so that the next change can be shown as a diff. */
export const COPIED_FILES_MAX = 200;
/** A larger file is known by its SHA-256 alone until it is staged, because git hashes several times more slowly. */
export const GIT_HASHED_BYTES_MAX = 16 * 1024 * 1024;
/** How often a sleeper shows that it is there, which keeps its leases and its client's patience. */
export const SIGN_OF_LIFE_MS = 15_000;
/** How long an answer waits for its asker to call again. */
export const ANSWER_KEPT_MS = 30 * 86_400_000;
