// The board in Context Cockpit's shapes, which its MCP tool and its REST routes both return.

import { CockpitError } from "../../base/errors.ts";
import { hashBytes } from "../../base/hash.ts";
import * as field from "../../core/fields.ts";
import { defineOperation } from "../../core/operation.ts";
import type { Session } from "../../core/session.ts";
import { currentBranch, currentCommit } from "../../git/refs.ts";
import { readText } from "../../store/text_file.ts";
import { loadAdrs } from "../adrs.ts";
import { loadBoard } from "../board.ts";
import { BoardFiles } from "../files.ts";
import { BOARD_FILES, type BoardFile, boardPath } from "../starter.ts";
import { openFirst } from "../tasks/order.ts";

function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

type Content = { content_hash: string; raw_content?: string };

async function contentOf(text: string | undefined, raw: boolean | undefined): Promise<Content> {
  const content = withLineFeeds(text ?? "");
  return { content_hash: await hashBytes(new TextEncoder().encode(content)), ...raw && { raw_content: content } };
}

/** Undefined for a file that is gone or cannot be read. */
export async function contentHashOf(path: string): Promise<string | undefined> {
  try {
    const text = readText(path);
    return text === undefined ? undefined : (await contentOf(text, false)).content_hash;
  } catch {
    return undefined;
  }
}

/** Tasks that a first page is sure to have room for. */
const FEW_TASKS = 10;

/** Programs expect the order of the file. But an agent that reads only the first page must find the open work there. */
function isPaged({ caller }: Session, taskCount: number): boolean {
  return taskCount > FEW_TASKS && (caller.replyBytes !== undefined);
}

const EXPORTS = {
  async state(session: Session, files: BoardFiles, raw?: boolean) {
    const { milestone, tasks: all, blockers, handover } = await loadBoard(session, files);
    // These shapes have no place for a dropped task, which would read as open or as done.
    const kept = (isPaged(session, all.length) ? openFirst(all) : all).filter(({ dropped }) => dropped === null);
    return {
      milestone,
      tasks: kept.map(({ id, text, completed, line_number, indent_level }) => ({
        id,
        text,
        completed,
        line_number,
        indent_level,
      })),
      blockers,
      handover_note: handover,
      ...await contentOf(files.text("state"), raw),
    };
  },
  async decisions(session: Session, files: BoardFiles, raw?: boolean) {
    const { adrs, lines, text } = files.decisions();
    const records = (await loadAdrs(session, files)).map((adr, index) => {
      const { label, title, date, proposer, context, decision, consequence, superseded_by } = adr;
      // A sibling's ADRs come last, and are not in this file.
      const inFile = adrs[index];
      const source = inFile ? text.slice(lines[inFile.from]!.start, lines[inFile.to - 1]!.end) : "";
      const record = { id: label, title, date, proposer, context, decision, consequence };
      return { ...record, ...raw && { raw_content: withLineFeeds(source) }, ...superseded_by && { superseded_by } };
    });
    return { records, ...await contentOf(text, raw) };
  },
  system: async (_session: Session, files: BoardFiles, raw?: boolean) => ({
    ...files.project(),
    ...await contentOf(files.text("system"), raw),
  }),
};

function requireFile({ workspace }: Session, file: BoardFile): void {
  if (new BoardFiles(workspace).text(file) !== undefined) return;
  throw new CockpitError(
    "not_found",
    `Context resource not found at: ${boardPath(workspace, file)}`,
    "Any write to the board creates it",
  );
}

export const exportFile = defineOperation({
  name: "board file",
  summary: "One board file, parsed and raw",
  effect: "read",
  input: { file: field.choice("Which", BOARD_FILES) },
  http: false,
  run({ file }, session): Promise<{ content_hash: string }> {
    requireFile(session, file);
    return EXPORTS[file](session, new BoardFiles(session.workspace), true);
  },
  render: (result) => JSON.stringify(result),
});

export const exportBoard = defineOperation({
  name: "board export",
  summary: "The whole board as JSON",
  effect: "read",
  input: { raw_content: field.flag("Add each file's text"), complete: field.flag("Refuse if a file is missing") },
  pages: ["state.tasks", "state.blockers", "decisions.records"],
  http: false,
  async run({ raw_content, complete }, session) {
    const { root, git } = session.workspace;
    const files = new BoardFiles(session.workspace);
    if (complete) BOARD_FILES.forEach((file) => requireFile(session, file));
    const commit = git && await currentCommit(git);
    return {
      workspace_path: root,
      is_git: git !== undefined,
      git_branch: git ? await currentBranch(git) ?? "HEAD (detached)" : null,
      git_commit: commit?.slice(0, 7) ?? null,
      state: await EXPORTS.state(session, files, raw_content),
      decisions: await EXPORTS.decisions(session, files, raw_content),
      system: await EXPORTS.system(session, files, raw_content),
    };
  },
  render: (result) => JSON.stringify(result),
});
