/** Past this many, the files of crowded folders become trees, so that a record stays cheap to fold. */
export const NAMED_INPUTS_MAX = 256;
/** Outputs are what claims cite, so more of them keep their names. */
export const NAMED_OUTPUTS_MAX = 1000;
/** A folder with fewer entries is not worth the precision that a tree costs. */
export const CROWDED_FOLDER_ENTRIES_MIN = 32;
/** Enough paths to explain a dependency or a fault; the remainder adds only size. */
export const EXAMPLE_PATHS_MAX = 5;
/** Results and source fit; checkpoints and data sets are hashed but not copied. */
export const COPY_BYTES_MAX = 4 << 20;
/** What one run may copy, or hold in memory from before it started. */
export const COPIES_PER_RUN_BYTES_MAX = 32 << 20;
/** The files most likely to be overwritten, read before a run so that carried-over values can be told. */
export const HELD_FILES_MAX = 200;
/** The copies least recently used go first; a verdict never needs one. */
export const COPIES_BYTES_MAX = 512 << 20;
/** A log keeps between one and two times this much of a run's latest output. */
export const LOG_BYTES_MAX = 1 << 20;
/** Older runs keep their record and their arguments, but not their log. */
export const LOGS_KEPT = 200;
/** How much of the latest output a reply shows. */
export const LOG_TAIL_BYTES = 1500;
/** After a command exits, how long a silent pipe that a background child holds open is still read. */
export const DRAIN_MS = 150;
/** Between asking a command to stop and killing it. */
export const STOP_GRACE_MS = 3000;
/** Clients give up on a tool call after about a minute. */
export const REPLY_WAIT_SECONDS_MAX = 45;
/** How often a run looks for a request to cancel, and a caller for its result. */
export const POLL_MS = 50;
/** File times come from a coarser clock than ours. */
export const CLOCK_SLACK_MS = 20;
/** How long a program may take to exit after its last write. */
export const RUN_END_MS = 1000;
/** A timer cannot be set further ahead than about 24 days. */
export const TIMEOUT_SECONDS_MAX = 2_000_000;
/** A shell can expand a glob to many words; the kernel's limit on their size comes first. */
export const COMMAND_WORDS_MAX = 100_000;
