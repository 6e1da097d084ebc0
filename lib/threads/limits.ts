/** A topic names a file and fills a line of every listing. */
export const TOPIC_CHARS_MAX = 200;
/** Keeps a thread's path well inside Windows' 260 characters. */
export const FILE_STEM_BYTES_MAX = 80;
/** A title, name, role or type is one line of the file. */
export const FIELD_CHARS_MAX = 1_000;
/** Far above any message; a log of this size belongs in a file. */
export const BODY_CHARS_MAX = 1_000_000;
