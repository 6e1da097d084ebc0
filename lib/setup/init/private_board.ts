// `init --private`, for one person in a repository that is not theirs. No file that git can see is written.

import { relative } from "pathe";
import { CockpitError } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import { BoardHome } from "../../core/board_home.ts";
import type { Workspace } from "../../core/workspace.ts";
import { findTracked } from "../../git/listings.ts";
import { DEFAULT_BRANCH } from "../../share/destination.ts";
import { appendText, statIfPresent } from "../../store/files.ts";
import { readText } from "../../store/text_file.ts";

/** Gives the board a home in the git directory. */
export async function makeBoardPrivate(workspace: Workspace, dryRun: boolean): Promise<void> {
  const { git, context, home } = workspace;
  if (!git) {
    throw new CockpitError(
      "refused",
      "A private board is kept in the git directory, and there is none",
      "Run `git init`",
    );
  }
  if (home?.settings.isPrivate) return;
  const folder = relative(git.top, context);
  if (home || statIfPresent(`${context}/state.md`) || await findTracked(git.top, [folder])) {
    throw new CockpitError(
      "refused",
      "This repository already has a board",
      "Run `cockpit init` without --private to use it",
    );
  }
  if (dryRun) return;
  // Caches and logs still go to `.context/`.
  const exclude = `${git.commonDir}/info/exclude`;
  const rule = `/${folder.replace(/[\\*?[]/g, "\\$&")}/`;
  if (!readText(exclude)?.split("\n").includes(rule)) appendText(exclude, `\n${rule}\n`);
  const settings = { board: newId("board"), branch: DEFAULT_BRANCH, isPrivate: true };
  new BoardHome(workspace.shared, settings).activate();
  workspace.refresh();
}

/** Each client's project files are tracked, so the user adds cockpit to their own settings. */
export function privateSteps(program: string): string[] {
  return [
    `Claude Code: claude mcp add --scope local cockpit -- ${program} mcp`,
    `Codex: codex mcp add cockpit -- ${program} mcp`,
    `Gemini CLI: gemini mcp add --scope user cockpit ${program} mcp`,
    `Any other client: add the command \`${program} mcp\` to its user settings`,
    "Nothing is pushed. For a backup or a second machine: cockpit share --remote URL, with a remote of your own",
  ];
}
