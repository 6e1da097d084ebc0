/** A topic names a file and fills a line of every listing. */
export const TOPIC_CHARS_MAX = 200;
/** Keeps a thread's path well inside Windows' 260 characters. */
export const FILE_STEM_BYTES_MAX = 80;
/** The body of an entry. Far above any message; a log of this size belongs in a file. */
export const BODY_CHARS_MAX = 1_000_000;
/** The longest one fetch or push of threads may take. */
export const REMOTE_WAIT_MS = 30_000;
/** How old a copy of remote threads may get before it is fetched again. */
export const PULL_EVERY_MS = 15_000;
/** The longest a read waits for that fetch before it answers from the local copy. */
export const PULL_WAIT_MS = 2_000;
/** Pushes tried in one sync. Each but the first follows a lost race or a refusal. */
export const PUSH_ATTEMPTS_MAX = 5;
/** The first pause before a failed sync is tried again; it doubles each time. */
export const RETRY_PAUSE_MS = 1_000;
/** The longest pause between tries in a running server. */
export const RETRY_PAUSE_MS_MAX = 60_000;
/** Tries by the process that a command leaves behind. After them, the next command starts another. */
export const BACKGROUND_SYNCS_MAX = 5;
/** The newest commits among which a squashed or rebased branch is looked for, so that its threads can follow. */
export const COMMITS_COMPARED_MAX = 500;
