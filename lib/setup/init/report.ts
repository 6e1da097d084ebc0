import { type Check, checkLine } from "../../board/format/checks_section.ts";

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
  /** The checks that were found, and listed in a new system.md. */
  checks: Check[];
  /** Those found for a board that was there already and lists none. */
  suggested_checks: Check[];
  /** Settings for the user to paste into a file outside the repository. */
  snippets: { client: string; file: string; config: object }[];
  next: string[];
}

export function renderReport(report: InitReport): string {
  const { dry_run, changes, skipped, checks, suggested_checks, snippets, next } = report;
  const width = Math.max(...changes.map(({ path }) => path.length));
  const section = (title: string, lines: string[]): string =>
    lines.length === 0 ? "" : `${title}:\n${lines.map((line) => `  ${line}`).join("\n")}`;
  return [
    section(
      dry_run ? "Would change" : "Changed",
      changes.map(({ action, path, purpose }) => `${action}  ${path.padEnd(width)}  ${purpose}`),
    ) || "Nothing to change.",
    section("Left alone", skipped.flatMap(({ path, reason, hint }) => [`${path}: ${reason}`, `  ${hint}`])),
    section(
      "Checks found, which an agent must pass to finish a task (edit them in .context/system.md)",
      checks.map(checkLine),
    ),
    section(
      'To have agents pass your checks before they finish a task, list them in .context/system.md under "## Checks"',
      suggested_checks.map(checkLine),
    ),
    ...snippets.map(({ client, file, config }) =>
      section(`For ${client}, add to ${file}`, JSON.stringify(config, null, 2).split("\n"))
    ),
    section("Next", next),
  ].filter(Boolean).join("\n\n");
}
