/** As `timeout` and the shells report them. */
export const EXIT = { timedOut: 124, cannotExecute: 126, notFound: 127 };
