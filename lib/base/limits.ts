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
/** How long a write can be retried with its key: long enough for a draft that was left over a holiday. */
export const RECEIPT_KEPT_MS = 30 * 24 * 60 * 60 * 1000;
/** The longest a local git command may take. */
export const GIT_WAIT_MS = 60_000;

// Calls

/** One MCP message, HTTP body or argument read from standard input. */
export const REQUEST_BYTES_MAX = 8 * 1024 * 1024;
/** A reply to an agent, unless the call raises its `limit`. */
export const REPLY_BYTES = 8_000;
/** A reply to an agent, whatever its `limit`. */
export const REPLY_BYTES_MAX = 2 * 1024 * 1024;
/** Kept free in a paged reply for its header, the way to the next page, and notices. */
export const REPLY_FRAME_BYTES = 1_500;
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
/** Reopening a task this soon after it was dropped gives it back to its holder. */
export const DROP_UNDO_MS = 5 * 60 * 1000;
/** A task that another clone took on a pushed branch counts as held for this long. */
export const PUSHED_LEASE_MS = 24 * 60 * 60 * 1000;
/** An event on a fetched branch is not shown if its clock is further ahead, since the next write here would follow it. */
export const FETCHED_CLOCK_LEAD_MAX = 1_000_000;
/** The outline of a plan. */
export const OUTLINE_CHARS_MAX = 4_000_000;
/** What an edit's reply repeats of the notes that it replaced. The ledger keeps them whole. */
export const REPLACED_NOTES_BYTES_MAX = 1_000;
/** The notes added to a task that the reply to a take gives. `show` has them all. */
export const TAKEN_NOTES_MAX = 10;
/** The files already changed for a task that are recorded and named. */
export const TASK_FILES_MAX = 50;
/** Handovers in the overview and in a prompt besides the last one. */
export const PARALLEL_HANDOVERS_MAX = 7;
/** Another agent's handover counts as parallel to the last one if it was left at most this long before. */
export const PARALLEL_HANDOVER_MS = 24 * 60 * 60 * 1000;
/** A JSON list with more tasks than this puts the open ones first, since a shell or a client may show only its start. */
export const TASKS_IN_FILE_ORDER_MAX = 50;
/** The tasks of one list that a page is sent at a time: a tall screen of rows, and room to scroll both ways. */
export const TASK_WINDOW_ROWS_MAX = 250;
/** A synthesised prompt. */
export const PROMPT_BYTES_MAX = 7_500;
/** The instruction added to a synthesised prompt. */
export const INSTRUCTION_CHARS_MAX = 2_000;

// Runs

/** Past this many, the files of crowded folders become trees, so that a record stays cheap to fold. */
export const NAMED_INPUTS_MAX = 256;
/** Outputs are what claims cite, so more of them keep their names. */
export const NAMED_OUTPUTS_MAX = 1000;
/** A folder with fewer entries is not worth the precision that a tree costs. */
export const CROWDED_FOLDER_ENTRIES_MIN = 32;
/** Enough paths to explain a dependency or a fault; the remainder adds only size. */
export const EXAMPLE_PATHS_MAX = 5;
/** An ignored or outside file of this size or less could be guessed from its hash, which is therefore keyed. */
export const GUESSABLE_BYTES_MAX = 16 * 1024;
/** An outside file or folder that is larger is followed by its sizes and times, and never read. */
export const OUTSIDE_HASHED_BYTES_MAX = 256 << 20;
/** As is an outside folder with more files than this. */
export const OUTSIDE_HASHED_FILES_MAX = 10_000;
/** Outside inputs that a clone watches. Those read longest ago go first, and their claims become unverified. */
export const WATCHED_PATHS_MAX = 20_000;
/** Each watched path that is granted at start-up costs every command a little; the others are slower to look at. */
export const WATCHED_GRANTS_MAX = 300;
/** Programs that one run looked for in vain. Each verdict looks for each of them in every folder of PATH. */
export const MISSED_PROGRAMS_MAX = 20;
/** A command that took longer is always traced, since leaving strace out may cost a second run. */
export const UNTRACED_RUN_MS_MAX = 300_000;
/** Old outputs whose access times are watched during one run. Each is held open. */
export const READ_WATCHED_FILES_MAX = 200;
/** A file time that is further than this past a run's end came from a wrong clock, and not from an edit. */
export const RECORDING_MS_MAX = 60_000;
/** The variables of one run, as a reply shows them. */
export const SETTINGS_SHOWN_BYTES_MAX = 500;
/** Results and source fit; checkpoints and data sets are hashed but not copied. */
export const COPY_BYTES_MAX = 4 << 20;
/** What one run may copy, or hold in memory from before it started. */
export const COPIES_PER_RUN_BYTES_MAX = 32 << 20;
/** The files most likely to be overwritten, read before a run so that carried-over values can be told. */
export const HELD_FILES_MAX = 200;
/** Source that is read as a run starts, newest first. An edit to any other during the run makes it stale for good. */
export const HELD_SOURCE_FILES_MAX = 2_000;
/** The same, in bytes. */
export const HELD_SOURCE_BYTES_MAX = 32 << 20;
/** The copies least recently used go first. Those behind a live claim stay, and do not count. */
export const COPIES_BYTES_MAX = 512 << 20;
/** The lists of the files that runs loaded from packages. One for pytest takes about 20 KB, and runs with the same imports share it. */
export const PACKAGE_LISTS_BYTES_MAX = 128 << 20;
/** An installer writes all of a package within this time. A file that is newer than that counts as patched. */
export const INSTALLING_MS_MAX = 30_000;
/** The patched files that a run publishes for each environment. One that differs is enough to outdate it. */
export const PATCHED_FILES_MAX = 20;
/** A log keeps between one and two times this much of a run's latest output. */
export const LOG_BYTES_MAX = 1 << 20;
/** Older runs keep their record and their settings, but not their log. */
export const LOGS_KEPT = 200;
/** How much of the latest output a reply shows. */
export const LOG_TAIL_BYTES = 1500;
/** The runtime gives the time of a file's last change of name or mode in whole seconds. */
export const CTIME_STEP_MS = 1000;
/** After a command exits, how long a silent pipe that a background child holds open is still read. */
export const DRAIN_MS = 150;
/** How long cockpit waits for a signal that it sent itself, which the caller may have blocked. */
export const OWN_SIGNAL_WAIT_MS = 150;
/** How far up a program may go to redraw what it printed. */
export const SCREEN_LINES_MAX = 200;
/** A longer line is data, which no program redraws. */
export const SCREEN_LINE_CHARS_MAX = 100_000;
/** How long `script` gets to open a pseudo-terminal, before the command is handed the real one. */
export const TERMINAL_WAIT_MS = 5000;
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
/** As the kernel's own limit: a longer chain of symlinks is a loop. */
export const SYMLINK_HOPS_MAX = 40;

// Claims

/** A file is parsed whole to read one value from it; a larger one can still be cited as a whole. */
export const CITED_FILE_BYTES_MAX = 64 * 1024 * 1024;
/** A pattern runs in time linear in the text, but a slow linear: this much takes seconds at worst. */
export const SEARCHED_TEXT_BYTES_MAX = 8 * 1024 * 1024;
/** One search takes up to a step for each character and each instruction of the pattern; this many take seconds. */
export const SEARCH_STEPS_MAX = 200_000_000;
/** Each search is linear, but a pattern can scan to the end of the text for every one of its matches. */
export const SEARCH_MS_MAX = 5000;
/** A pattern is typed, and stored with each claim. */
export const PATTERN_CHARS_MAX = 1000;
/** A key is typed, and stored with each claim. */
export const KEY_CHARS_MAX = 1000;
/** Values are compared by walking them, and no result nests this deep. */
export const VALUE_DEPTH_MAX = 100;
/** The ledger is published with the code, so it keeps a larger value as a preview and a hash. */
export const STORED_VALUE_BYTES_MAX = 1000;
/** Each pair of cited numbers gives a difference and a ratio, so the work grows with the square. */
export const PAIRED_NUMBERS_MAX = 32;
/** Among this few cited numbers, a claim may plainly be comparing any two. */
export const FREELY_PAIRED_NUMBERS_MAX = 4;
/** Each group of cited numbers adds a dozen statistics that a claim may state. */
export const NUMBER_GROUPS_MAX = 24;
/** A derived number is held against this many wrong ones on each side of it, a last digit apart. */
export const CHANCE_NEIGHBOURS = 10;
/** If more of those would pass as well, the match is taken for chance. */
export const CHANCE_MATCHES_MAX = 2;
/** A larger file holds data, in which almost any number can be found. */
export const SEARCHED_FILE_BYTES_MAX = 16 * 1024;
/** The config files, outputs and upstream runs of one run that are searched for a claim's numbers. */
export const TEXTS_SEARCHED_MAX = 20;
/** How far down a table its header is sought, and how many lines show its delimiter and decimal mark. */
export const TABLE_SAMPLE_LINES = 100;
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
/** A person cannot have read the diffs of more. */
export const VOUCHED_FILES_MAX = 100;
/** Files whose diffs one `why` shows. */
export const DIFFED_FILES_MAX = 5;
/** Diffing takes time with the square of the lines that differ, and a diff this long is never read. */
export const DIFF_EDITS_MAX = 2000;
/** Each point parses one old version of the file. */
export const METRIC_RUNS_MAX = 500;
/** The runs at the top of a page of `runs` that show a verdict. `show` judges any run. */
export const RUNS_LISTED_JUDGED_MAX = 20;
/** A test suite is run thousands of times, and only its latest runs can be of the present code. */
export const REPEATS_JUDGED_MAX = 20;
/** How many renewals back a revert can reach and still find a claim's older run. */
export const RENEWALS_JUDGED_MAX = 5;

// Results

/** The values that a table shows when nobody named any. */
export const FOUND_VALUES_MAX = 8;
/** The same, with `--wide` and on the page. */
export const WIDE_VALUES_MAX = 50;
/** The start of a text or table that a run wrote, where the page shows it. */
export const OUTPUT_SHOWN_BYTES_MAX = 128 << 10;
/** A larger output is not opened to be shown. */
export const OUTPUT_OPENED_BYTES_MAX = 16 << 20;
/** The outputs of a run in which values are sought when no path is given. */
export const RESULT_FILES_MAX = 20;
/** A larger output is searched only if `--path` names it. */
export const RESULT_FILE_BYTES_MAX = 1 << 20;
/** An output with more numbers is data, and not a summary. */
export const SUMMARY_NUMBERS_MAX = 200;
/** The end of what a run printed, in which its summary is sought. */
export const PRINTED_BYTES_SEARCHED = 4096;
/** More numbers in lists make a file data, such as a model's weights, and no config. */
export const CONFIG_NUMBERS_MAX = 200;
/** A run that gathers more runs than this takes none of their settings. */
export const INHERITED_STEPS_MAX = 8;

// Checks

/** Runs of a check that are judged although a folder that they rest on has another hash now. */
export const CHECK_RUNS_UNMATCHED_MAX = 3;
/** Passes in a row that clear a failure on the same inputs, as after a database was down. */
export const FLAKY_PASSES_MIN = 3;
/** Why a check is not passing, in a line of a reply. */
export const CHECK_REASON_BYTES_MAX = 200;
/** The end of a failed check's output that is searched for failing tests. */
export const FAILURE_LOG_BYTES = 512 * 1024;
/** What `verify` shows of it, for all failing checks together, so that the reply stays within 2 KB. */
export const FAILURE_OUTPUT_BYTES_MAX = 1600;
/** One line of that. A longer one is usually a dump of data. */
export const FAILURE_LINE_BYTES_MAX = 200;
/** Functions or files in each list that a finished task keeps. They stay in the ledger for good. */
export const OUTCOME_ITEMS_MAX = 100;
/** Those of them that a reply names. */
export const OUTCOME_ITEMS_SHOWN_MAX = 10;

// Source code

/** Larger source files are generated or bundled, and would take seconds to parse; they count whole. */
export const SOURCE_BYTES_MAX = 1024 * 1024;
/** A larger notebook counts whole, outputs and all. */
export const NOTEBOOK_BYTES_MAX = 64 << 20;
/** A larger JSON, YAML or TOML file counts whole, comments and all. */
export const PARSED_DATA_BYTES_MAX = 256 << 10;
/** Processor time for one file. Some input takes quadratic time, as 100,000 comment lines in a row do, and counts whole. */
export const PARSE_WAIT_MS = 5_000;
/** Deeper syntax trees would overflow the stack of a recursive walk; their files count whole. */
export const SYNTAX_DEPTH_MAX = 600;
/** Short enough for an MCP client to get its reply; after this, the built-in graph stands alone. */
export const GRAPHIFY_WAIT_MS = 40_000;
/** open-code-review's own default budget for one part of a change. */
export const OPEN_CODE_REVIEW_WAIT_MS = 15 * 60_000;
/** The message of a finding. Longer ones from another reviewer are cut. */
export const FINDING_CHARS_MAX = 500;
/** Each version of a file adds an entry. This holds a large project several times over; the oldest go first. */
export const PARSE_CACHE_BYTES_MAX = 128 << 20;

// Oversight

/** Reflog entries read at once. Older movements of HEAD count as arrivals. */
export const REFLOG_ENTRIES_MAX = 1_000;
/** Unreported commits remembered for one file, so that checking one out again does not excuse it. */
export const UNREPORTED_COMMITS_PER_FILE_MAX = 20;
/** Reported contents of one file that it may go back to without a new report. */
export const VERSIONS_PER_FILE_MAX = 20;
/** Items in each list of a pull request's summary. A host takes about 65,000 characters in a comment. */
export const SUMMARY_ITEMS_MAX = 30;
/** One line of that summary. */
export const SUMMARY_LINE_BYTES_MAX = 300;
/** Files that can still be reported after a commit has accounted for them. */
export const HARMLESS_EDITS_KEPT_MAX = 500;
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

/** Decisions about broken claims whose diffs a clone keeps. */
export const BREAK_DIFFS_MAX = 100;
/** How long the answer to an automatic decision is announced, and any answer stays in the overview. */
export const ANSWER_NEWS_MS = 24 * 3_600_000;
/** Different settings tried without gain that make a circle. */
export const CIRCLE_SETTINGS_MIN = 3;
/** A loop starts its next run sooner than this after the last, and a reader of the result does not. */
export const LOOK_MS_MIN = 4_000;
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
/** How long it waits while the client shows the question in a form. */
export const DECIDE_FORM_SECONDS = 45;
/** The same for a blocking question, whose asker has little else to do. */
export const DECIDE_BLOCKING_FORM_SECONDS = 900;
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
/** Stages of one plan. */
export const STAGES_MAX = 100;
/** How long a hook waits for its client's input, which clients send at once. */
export const HOOK_INPUT_WAIT_MS = 3_000;
/** Stops that one agent is refused for the same unreported content, whatever its client says about looping. */
export const STOP_REFUSALS_MAX = 3;
/** A session with no MCP server to show that it lives keeps its name from newcomers for this long after its last call. */
export const SESSION_IDLE_MS = 30 * 60_000;
/** A worktree keeps the name of its last session for this long. */
export const SEAT_KEPT_MS = 7 * 86_400_000;
/** An edit that a hook announced counts as that agent's for this long, if its turn is never seen to end. */
export const OPEN_EDIT_NOTE_MS = 4 * 3_600_000;
/** An agent that took no task counts as live for this long after an edit that its hook saw. */
export const EDITOR_IDLE_MS = 30 * 60_000;
/** Files of one other agent that a warning of overlap names, with their functions, before it gives a count. */
export const OVERLAP_FILES_MAX = 8;
/** Notes of an agent's session are dropped after this long without a hook call. */
export const HOOK_NOTES_KEPT_MS = 30 * 86_400_000;

// Lost records

/** How long before the ledger's oldest event the search for commits that removed records begins. */
export const REMOVALS_BEFORE_LEDGER_MS = 90 * 86_400_000;
/** Earlier texts of the board and threads that are kept, to know an old copy by. */
export const EARLIER_TEXTS_MAX = 100;
/** Fewer are kept of a large file, since each is parsed after a hand edit. */
export const EARLIER_TEXTS_BYTES_MAX = 2 << 20;

// Housekeeping

/** How often a write also prunes caches, copies, logs and the journal. */
export const HOUSEKEEPING_EVERY_MS = 86_400_000;
/** A worktree's cache that has not been written for this long is removed. */
export const CACHE_KEPT_MS = 90 * 86_400_000;
/** Without the commit hook, uncommitted ledger files are joined after this many events. */
export const PACK_EVERY_EVENTS = 25;

/** A larger file of a shared or private board's ledger is not joined with others, which bounds the joined file. */
export const PACKED_FILE_BYTES_MAX = 64 * 1024;
/** The journal keeps an event until the trunk has held it for this long. */
export const JOURNAL_KEPT_MS = 30 * 86_400_000;
/** A smaller journal is left whole. */
export const JOURNAL_TRIMMED_BYTES_MIN = 1 << 20;
/** A commit hook that has not run for this long is taken to be gone. */
export const COMMIT_HOOK_TRUSTED_MS = 30 * 86_400_000;

// Threads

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
/** How often a server, or a command that waits, asks the remote of a shared board for news. */
export const BOARD_POLL_MS = 3_000;
/** How long `task take` waits for each answer of a shared board's remote, before it holds the task in this clone alone. */
export const TAKE_WAIT_MS = 10_000;
/** How long `task take` keeps trying while other clones get their pushes in first. */
export const TAKE_RACE_MS = 40_000;
/** The longest pause after losing such a race. */
export const RACE_PAUSE_MS_MAX = 4_000;
/** How far another machine's clock may be behind without its leases ending early. */
export const CLOCK_SKEW_MS = 60 * 60 * 1000;
/** How many committed versions of a board file are searched for the last one that the shared board took in. */
export const MOVED_VERSIONS_MAX = 50;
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
/** The newest commits that are searched for a squashed or rebased branch, or for another branch's ticks by hand. */
export const COMMITS_COMPARED_MAX = 500;

// Search and doctor

/** Each word costs a pass over every record, and all must match, so a longer query would find nothing. */
export const QUERY_CHARS_MAX = 500;
/** About two lines of a terminal. */
export const SNIPPET_CHARS = 160;
/** Further repeats of a word no longer raise a record's rank, so they are not counted. */
export const MATCHES_COUNTED_MAX = 8;
/** Hits in a reply, unless the call gives a `limit` or asks for `--json`. */
export const HITS_SHOWN = 20;
/** How long `doctor` waits for the write lock. Writes take milliseconds, so a longer hold is a stopped process. */
export const LOCK_PROBE_MS = 2_000;

// Watching for edits

/** Folders watched for edits. Linux may allow a user as few as 8,192 watches, and editors need theirs. */
export const WATCHED_FOLDERS_MAX = 4_000;
/** Entries of an ignored data folder that are searched for sub-folders to watch. */
export const DATA_FOLDER_ENTRIES_MAX = 1_000;
/** Paths whose ignored status is remembered, which saves asking git at each edit. */
export const IGNORE_ANSWERS_MAX = 20_000;
/** Long enough to gather the events of one save, short enough to feel instant. */
export const EDIT_SETTLE_MS = 10;
/** Edits announced at once within the window below. Beyond that, as under a build, they are paced. */
export const PROMPT_EDITS_MAX = 12;
/** The window over which announced edits are counted. */
export const EDIT_WINDOW_MS = 6_000;
/** The pace for a tree that never stops changing. */
export const BUSY_TREE_MS = 500;
