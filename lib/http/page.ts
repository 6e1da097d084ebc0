/** The page's static files, which need no token. */
export function pageResponse(_url: URL): Response | undefined {
  return undefined;
}
