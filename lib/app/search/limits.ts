/** Each word costs a pass over every record, and all must match, so a longer query would find nothing. */
export const QUERY_CHARS_MAX = 500;
/** About two lines of a terminal. */
export const SNIPPET_CHARS = 160;
/** Further repeats of a word no longer raise a record's rank, so they are not counted. */
export const MATCHES_COUNTED_MAX = 8;
/** Hits in a reply, unless the call gives a `limit` or asks for `--json`. */
export const HITS_SHOWN = 20;
