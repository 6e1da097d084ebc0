/** The name under which every client knows the server, and the command wherever it is on PATH. */
export const NAME = "cockpit";

/** `word` as one word of a POSIX shell command. */
export function shellWord(word: string): string {
  return /^[\w./:+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Whether a configured command starts cockpit, by name or by path, as opposed to something of the user's own. */
export function startsCockpit(command: unknown): boolean {
  return typeof command === "string" && /(^|[\\/])cockpit[^\\/ ]*$/.test(command);
}

/** What `cockpit --version` prints for the first one on PATH, if there is one. Asked, because PATH is not readable. */
export async function versionOnPath(): Promise<string | undefined> {
  try {
    // From the root, so that a relative entry of PATH cannot pick a program out of the repository.
    const { stdout } = await new Deno.Command(NAME, { args: ["--version"], cwd: "/", stdin: "null" }).output();
    return new TextDecoder().decode(stdout).trim();
  } catch (thrown) {
    if (thrown instanceof Deno.errors.NotFound || thrown instanceof Deno.errors.PermissionDenied) return undefined;
    throw thrown;
  }
}
