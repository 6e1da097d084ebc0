export interface Change {
  path: string;
  action: "create" | "update" | "delete";
  purpose: string;
}

export interface Skipped {
  path: string;
  reason: string;
  hint: string;
}

export interface InitReport {
  dry_run: boolean;
  /** The paths in `changes`. */
  changed: string[];
  changes: Change[];
  /** Files that were left as they are. */
  skipped: Skipped[];
  clients: string[];
  /** Settings for the user to paste into a file outside the repository. */
  snippets: { client: string; file: string; config: object }[];
  next: string[];
}

export function renderReport({ dry_run, changes, skipped, snippets, next }: InitReport): string {
  const width = Math.max(...changes.map(({ path }) => path.length));
  const section = (title: string, lines: string[]) =>
    lines.length === 0 ? "" : `${title}:\n${lines.map((line) => `  ${line}`).join("\n")}`;
  return [
    section(
      dry_run ? "Would change" : "Changed",
      changes.map(({ action, path, purpose }) => `${action}  ${path.padEnd(width)}  ${purpose}`),
    ) || "Nothing to change.",
    section("Left alone", skipped.flatMap(({ path, reason, hint }) => [`${path}: ${reason}`, `  ${hint}`])),
    ...snippets.map(({ client, file, config }) =>
      section(`For ${client}, add to ${file}`, JSON.stringify(config, null, 2).split("\n"))
    ),
    section("Next", next),
  ].filter(Boolean).join("\n\n");
}
