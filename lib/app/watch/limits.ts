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
