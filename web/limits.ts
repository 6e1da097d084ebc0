/** Between attempts to reach a server that has gone. */
export const RECONNECT_MS = 1_000;
/** How often a visible page reads again unasked, for what changes with the clock alone. */
export const SLOW_REFRESH_MS = 120_000;
/** How often ages such as "5m ago" are redrawn. */
export const AGE_TICK_MS = 30_000;
/** Long enough to read a message and reach its Undo button. */
export const TOAST_MS = 8_000;
/** Markdown beyond this is shown as plain text, which costs no parsing. */
export const MARKDOWN_CHARS_MAX = 200_000;
/** Lines of a diff that are drawn; the rest is counted. */
export const DIFF_LINES_MAX = 600;
/** Nodes drawn at once. More cannot be read, so a larger graph shows its broken chains and newest claims. */
export const GRAPH_NODES_MAX = 120;
/** Events fetched at a time by the timeline. */
export const EVENTS_PER_PAGE = 200;
/** How often the log of a run in progress is read while it is open. */
export const RUNNING_LOG_MS = 1_000;
/** Findings, hypotheses or premises that are drawn before the rest is asked for. */
export const CARDS_AT_FIRST = 30;
/** How long a person needs to notice that the page has moved, and to hold back a click that was already on its way. */
export const NOTICE_MS = 500;
/** After this long without a key, a person has stopped typing and looked up. */
export const TYPING_PAUSE_MS = 2_000;
/** Writes without an answer that are remembered, so that each can be sent again safely. */
export const UNANSWERED_WRITES_MAX = 20;
