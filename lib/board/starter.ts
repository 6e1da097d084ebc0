import { basename } from "pathe";
import { oneLine } from "../base/text.ts";
import type { Transaction } from "../core/transaction.ts";
import type { Workspace } from "../core/workspace.ts";
import { ifPresent } from "../store/files.ts";
import { readText } from "../store/text_file.ts";
import { type Check, checkLine } from "./format/checks_section.ts";
import { type Language, languageOf } from "./format/language.ts";
import enDecisions from "../../templates/board/en/decisions.md" with { type: "text" };
import enState from "../../templates/board/en/state.md" with { type: "text" };
import enSystem from "../../templates/board/en/system.md" with { type: "text" };
import zhDecisions from "../../templates/board/zh/decisions.md" with { type: "text" };
import zhState from "../../templates/board/zh/state.md" with { type: "text" };
import zhSystem from "../../templates/board/zh/system.md" with { type: "text" };

const TEMPLATES = {
  en: { state: enState, decisions: enDecisions, system: enSystem },
  zh: { state: zhState, decisions: zhDecisions, system: zhSystem },
};

export const BOARD_FILES = ["state", "decisions", "system"] as const;
export type BoardFile = typeof BOARD_FILES[number];

export function boardPath(workspace: Workspace, file: BoardFile): string {
  return `${file === "system" ? workspace.settings : workspace.board}/${file}.md`;
}

/** The board files that do not exist yet, as they start: by default in the language of the one that does. */
export function missingBoardFiles(
  workspace: Workspace,
  language?: Language,
  checks: Check[] = [],
): { path: string; text: string }[] {
  const missing = BOARD_FILES.filter((file) => !ifPresent(() => Deno.statSync(boardPath(workspace, file))));
  if (missing.length === 0) return [];
  language ??= languageOf(readText(boardPath(workspace, "state"))?.match(/^## .*/m)?.[0] ?? "");
  // The template of system.md ends with the heading for these.
  const checkList = checks.length > 0 ? `\n${checks.map(checkLine).join("\n")}\n` : "";
  return missing.map((file) => ({
    path: boardPath(workspace, file),
    text: TEMPLATES[language][file].replace("{name}", () => oneLine(basename(workspace.root))) +
      (file === "system" ? checkList : ""),
  }));
}

export function startBoard(transaction: Transaction, workspace: Workspace): void {
  for (const { path, text } of missingBoardFiles(workspace)) {
    if (transaction.read(path) === undefined) transaction.replace(path, text);
  }
}
