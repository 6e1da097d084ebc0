// Bringing a shared board back into `.context/`. It can be interrupted anywhere, and repeated.

import { CockpitError } from "../base/errors.ts";
import type { Session } from "../core/session.ts";
import { asSync, refusedPush } from "../sharing/sync/sync_now.ts";
import type { Problem } from "../sharing/sync/target.ts";
import { removeIfPresent } from "../store/files.ts";
import { withoutHomeMark } from "../store/ledger/file_name.ts";
import { allFiles } from "../store/ledger/listing.ts";
import { readText } from "../store/text_file.ts";
import { BoardExchange } from "./board_exchange.ts";
import { boardTarget } from "./board_target.ts";
import { markdownIn } from "./branch_files.ts";
import { markerPath, readMarker } from "./marker.ts";
import { versionOf } from "./old_copies.ts";
import { takeIn } from "./take_in.ts";

/** Brings back all that any clone has pushed. The branch stays on the remote, where its label tells the other clones. */
export async function moveBack(session: Session, force: boolean): Promise<void> {
  const { workspace, workspace: { context, ledger, home } } = session;
  if (!home || home.settings.isPrivate) {
    const hint = readMarker(workspace) ? "Join it first, with `cockpit init`" : "There is nothing to undo";
    throw new CockpitError("refused", "This clone does not use a shared board", hint);
  }
  if (!force) await requireAllPulled(session);
  await session.write(async (transaction) => {
    if (!await takeIn(session, transaction, allFiles(ledger.ownListing), true)) {
      throw new CockpitError("damaged", `A file in ${context} cannot be read`, "Run `cockpit resolve`, then retry");
    }
    const versions = markdownIn(home.folder).map((path) => versionOf(transaction.read(`${home.folder}/${path}`)!));
    transaction.record("board.taken_in", { versions });
  });
  await pushLabel(session, { hasEnded: true });
  await leaveHome(session);
}

/** Copies the home's files into `.context/`, and stops using it. */
export function leaveHome(session: Session): Promise<void> {
  const { workspace, workspace: { context, ledger } } = session;
  const home = workspace.home!;
  return session.write((transaction) => {
    for (const path of markdownIn(home.folder)) {
      transaction.replace(`${context}/${path}`, readText(`${home.folder}/${path}`)!);
    }
    const inTree = new Set(ledger.eventsIn(allFiles(ledger.ownListing)).map(({ id }) => id));
    for (const file of allFiles(ledger.homeListing)) {
      const isNew = ledger.reader.open(file).sealed.some(({ event }) => !inTree.has(event.id));
      if (isNew) transaction.replace(`${ledger.root}/${withoutHomeMark(file)}`, readText(ledger.pathOf(file))!);
    }
    transaction.afterCommit(() => {
      // A teammate may already have shared the board anew, on another branch.
      if (readMarker(workspace)?.board === home.settings.board) removeIfPresent(markerPath(workspace));
      home.deactivate();
    });
  });
}

/** Updates the branch's label. If the remote refuses that, the user is told and the call goes on. */
export async function pushLabel(session: Session, { hasEnded }: { hasEnded: boolean }): Promise<void> {
  const problem = await withExchange(session, async (exchange) => {
    const refusal = await exchange.push({ hasEnded });
    if (refusal !== undefined) throw refusedPush(refusal);
  });
  if (problem) session.progress(problem.message);
}

/** Without the remote, what others wrote would be left behind. */
async function requireAllPulled(session: Session): Promise<void> {
  const problem = await withExchange(session, (exchange) => {
    const [unmerged] = exchange.skipped.values();
    if (unmerged) throw unmerged;
  });
  if (!problem) return;
  const hint = `${problem.fix}. With --force, it comes back as this clone has it`;
  throw new CockpitError("unavailable", `The board stays shared. ${problem.message}`, hint);
}

/** Pulls, and then calls `body`. Gives what went wrong, if anything did. */
async function withExchange(
  session: Session,
  body: (exchange: BoardExchange) => void | Promise<void>,
): Promise<Problem | undefined> {
  const { workspace, caller } = session;
  const { problem } = await asSync(workspace, boardTarget(caller)!, async (syncState) => {
    const exchange = await BoardExchange.open(caller, workspace.home!, syncState);
    await exchange.pull();
    await body(exchange);
  });
  return problem;
}
