// Every size, nesting and rate limit, with its unit in its name. docs/reference/limits.md is generated from this file.

// Store

/** The longest a write waits for another to finish. Writes take milliseconds, so only a stopped process gets here. */
export const LOCK_WAIT_MS = 30_000;
/** A file changed this recently may change again without its stat showing it. 3 s covers FAT. */
export const RACY_WINDOW_MS = 3_000;
/** A board, thread or settings file. 100,000 tasks take about 8 MB. */
export const TEXT_FILE_BYTES_MAX = 32 * 1024 * 1024;
/** How often a write starts over because an editor saved the same file meanwhile. */
export const WRITE_ATTEMPTS_MAX = 5;
/** The longest a local git command may take. */
export const GIT_WAIT_MS = 60_000;

// Calls

/** One MCP message, HTTP body or argument read from standard input. */
export const REQUEST_BYTES_MAX = 8 * 1024 * 1024;
/** A reply to an agent, unless the call raises its `limit`. */
export const REPLY_BYTES = 8_000;
/** A reply to an agent, whatever its `limit`. */
export const REPLY_BYTES_MAX = 2 * 1024 * 1024;
/** The overview, at any project size. */
export const BRIEF_BYTES_MAX = 3_000;
/** Refusals logged for one actor within the window below. Later ones are still refused, but leave no event. */
export const REFUSALS_LOGGED_MAX = 30;
/** The window over which logged refusals are counted. */
export const REFUSAL_WINDOW_MS = 10 * 60_000;
/** Unsent data after which a WebSocket client that does not read is dropped. */
export const SOCKET_BACKLOG_BYTES_MAX = 1024 * 1024;
/** Ports tried, counting up, when the chosen one is taken. */
export const PORTS_TRIED_MAX = 100;

// Text

/** An actor's name, or an id. */
export const NAME_CHARS_MAX = 100;
/** The title of a milestone or ADR. */
export const TITLE_CHARS_MAX = 200;
/** The text of a task or blocker. Longer detail goes in the task's notes. */
export const LINE_CHARS_MAX = 500;
/** A handover note, a field of an ADR, or a task's notes. */
export const NOTE_CHARS_MAX = 200_000;
/** Items in one list argument. */
export const LIST_ITEMS_MAX = 1_000;

// Board

/** Levels of sub-tasks. */
export const TASK_DEPTH_MAX = 100;
/** A lease ends when its holder has made no call for this long, unless `lease_idle_minutes` says otherwise. */
export const LEASE_IDLE_MINUTES = 120;
/** A synthesised prompt. */
export const PROMPT_BYTES_MAX = 7_500;
/** The instruction added to a synthesised prompt. */
export const INSTRUCTION_CHARS_MAX = 2_000;
