import { join, resolve } from "pathe";
import { CockpitError } from "../../base/errors.ts";
import { isBelow } from "../../base/paths.ts";
import { VERSION } from "../../base/version.ts";
import { BoardFiles } from "../../board/files.ts";
import type { Check } from "../../board/format/checks_section.ts";
import { boardPath, missingBoardFiles } from "../../board/starter.ts";
import type { Session } from "../../core/session.ts";
import { requireBoardCheckedOut } from "../../core/sparse_checkout.ts";
import { hasRemote } from "../../git/remote_branches.ts";
import { acceptAsFound } from "../../oversight/changes/baseline.ts";
import { selfCommand } from "../../platform/self.ts";
import { boardStatusOf } from "../../share/board_status.ts";
import { WHAT_SHARE_ADDS } from "../../share/health.ts";
import { markerPath } from "../../share/marker.ts";
import { moveOut } from "../../share/move_out.ts";
import { statIfPresent, statThroughLinks } from "../../store/files.ts";
import { DESKTOP_CLIENTS, PROJECT_CLIENTS, type ProjectClient } from "./client_names.ts";
import { CLIENTS, DESKTOP, desktopConfig } from "./clients.ts";
import { detectChecks } from "./detect_checks.ts";
import { formatterWirings } from "./formatters.ts";
import { agentRules } from "./instructions.ts";
import { makeBoardPrivate, privateSteps } from "./private_board.ts";
import { NAME, programToWire } from "./program.ts";
import type { InitReport } from "./report.ts";
import { Rewiring } from "./rewire.ts";
import { wireGit } from "./wire_git.ts";

export interface InitOptions {
  client?: string[];
  lang?: "en" | "zh";
  private?: boolean;
  dry_run?: boolean;
  remove?: boolean;
}

export async function initialise(options: InitOptions, session: Session): Promise<InitReport> {
  const { client: named, lang, dry_run = false, remove = false } = options;
  const { root, git } = session.workspace;
  if (!remove) await requireBoardCheckedOut(session);
  const exists = (path: string): boolean => statThroughLinks(join(root, path)) !== undefined;
  function isChosen(name: string, signs: string[]): boolean {
    return named ? named.includes(name) : name === "claude" || signs.some(exists);
  }
  const everyClient = named ? named.includes("all") : remove;
  const clients = PROJECT_CLIENTS.filter((name) => everyClient || isChosen(name, CLIENTS[name].signs));

  const { program, onPath } = await programToWire();

  if (options.private && !remove) await makeBoardPrivate(session.workspace, dry_run);
  const isPrivate = options.private || Boolean(session.workspace.home?.settings.isPrivate);
  const rewiring = new Rewiring(session.workspace, { remove, dryRun: dry_run });
  const checks = remove ? [] : await detectChecks(root);
  const isNewBoard = !remove && await createBoard(rewiring, session, lang, checks);
  // Removing one client keeps what all clients use: the rules, the formatters' settings and git's wiring.
  const commonToo = !remove || everyClient;
  const wirings = clients.flatMap((name) => CLIENTS[name].wirings(program, exists));
  if (!isPrivate) {
    await rewiring.apply(commonToo ? [agentRules(lang), ...wirings, ...formatterWirings(exists)] : wirings);
    if (git && commonToo) await wireGit(rewiring, git, program);
  }
  const sharing = remove || isPrivate ? [] : await joinIfShared(session, rewiring);

  const { changes, skipped } = rewiring;
  const changed = changes.map(({ path }) => path);
  const hasWritten = !dry_run && changed.length > 0;
  // Otherwise the first agent would be asked to report these edits.
  if (hasWritten) await rewiring.attempt(session.workspace.local, () => acceptAsFound(session, changed));

  // A teammate's `init` writes only the hook and the merge driver, which git does not track.
  const isCommitted = (path: string): boolean => !git || !isBelow(git.commonDir, resolve(root, path));

  function nextSteps(): string[] {
    if (remove) return [];
    if (isPrivate) return privateSteps(program);
    const steps = [...warnings(onPath, program), ...sharing];
    if (!git) steps.push("This is not a git repository. After `git init`, run `cockpit init` again for the git hook");
    if (clients.includes("codex") && exists("AGENTS.override.md")) {
      steps.push("Codex reads AGENTS.override.md in place of AGENTS.md; copy the cockpit block there");
    }
    return hasWritten ? [...steps, ...firstSteps(clients, changed.some(isCommitted))] : steps;
  }

  const desktops = remove ? [] : DESKTOP_CLIENTS.filter((name) => isChosen(name, DESKTOP[name].signs));
  const config = desktopConfig(selfCommand(), root);
  return {
    dry_run,
    changed,
    changes,
    skipped,
    clients,
    checks: isNewBoard ? checks : [],
    suggested_checks: isNewBoard || remove ? [] : suggestedChecks(session, checks),
    snippets: desktops.map((client) => ({ client, file: DESKTOP[client].file, config })),
    next: nextSteps(),
  };
}

/** Joins the project's shared board, if it has one. Returns what to tell the user about sharing. */
async function joinIfShared(session: Session, rewiring: Rewiring): Promise<string[]> {
  const { workspace, workspace: { git, home } } = session;
  if (!git || home) return [];
  if (!statIfPresent(markerPath(workspace))) return hasRemote(git) ? [WHAT_SHARE_ADDS] : [];
  if (rewiring.dryRun) return ["This project's board is shared, and this clone would join it"];
  await rewiring.attempt(markerPath(workspace), () => moveOut(session, {}, { joinOnly: true }));
  session.refresh();
  const status = boardStatusOf(workspace);
  return status ? [`This clone has joined the shared board, on the branch ${status.branch} of ${status.remote}`] : [];
}

/** True if system.md is new, and so lists `checks`. One that exists is its owners' to change. */
async function createBoard(
  rewiring: Rewiring,
  session: Session,
  lang: InitOptions["lang"],
  checks: Check[],
): Promise<boolean> {
  const missing = (): { path: string; text: string }[] => missingBoardFiles(session.workspace, lang, checks);
  const created = rewiring.dryRun ? missing() : await session.write((transaction) => {
    const files = missing();
    for (const { path, text } of files) transaction.replace(path, text);
    return files;
  }, { admit: false });
  for (const { path } of created) rewiring.note(path, "create", "board");
  return created.some(({ path }) => path === boardPath(session.workspace, "system"));
}

/** For a board that lists none. The test command that its owners wrote down is better than one that was found. */
function suggestedChecks({ workspace }: Session, found: Check[]): Check[] {
  const files = new BoardFiles(workspace);
  try {
    if (files.checks().length > 0) return [];
    const command = files.project().test_command;
    return command ? [{ name: "test", command }, ...found.filter(({ name }) => name !== "test")] : found;
  } catch (error) {
    // A system.md that cannot be read, as in the middle of a merge, is no reason to fail after all the wiring is done.
    if (error instanceof CockpitError) return [];
    throw error;
  }
}

function warnings(onPath: string | undefined, program: string): string[] {
  if (onPath === `${NAME} ${VERSION}`) return [];
  if (onPath !== undefined) return [`The \`${NAME}\` on PATH, which clients will start, is not this ${VERSION}`];
  return [
    `\`${NAME}\` is not on PATH, so the files name ${program}. Put it there and run init again before you commit`,
  ];
}

function firstSteps(clients: ProjectClient[], hasFilesToCommit: boolean): string[] {
  const others = [...PROJECT_CLIENTS, ...DESKTOP_CLIENTS].filter((name) => !clients.includes(name as ProjectClient));
  return [
    ...clients.map((name) => CLIENTS[name].approval),
    ...hasFilesToCommit
      ? ["Commit the new files; each teammate then runs `cockpit init` once, for the git hook and merge driver"]
      : [],
    `For another client, add --client ${others.join("|")}`,
  ];
}
