import { titledList } from "../../base/fit.ts";
import { PATHS_NAMED_MAX } from "../../base/limits.ts";
import { judgeChecks } from "../../checks/judge.ts";
import { listedChecks } from "../../checks/listed.ts";
import { notPassing, showCheck, VERIFY_CALL } from "../../checks/wording.ts";
import type { Session } from "../../core/session.ts";
import { noteVerdicts } from "../../evidence/verdicts/note_verdicts.ts";
import { closeEditNotes, editedByOthers } from "../../oversight/changes/editors.ts";
import { needsReport, reportPolicy } from "../../oversight/changes/policy.ts";
import { scanChanges } from "../../oversight/changes/scan.ts";
import { changeLine, findUnreported, summarizeChange } from "../../oversight/changes/unreported.ts";
import { reconcile } from "../../oversight/decisions/automatic.ts";
import { statIfPresent } from "../../store/files.ts";
import { answerHook, type HookCall } from "./answer_hook.ts";
import { type Look, lookForEdits, type Snapshot } from "./edits.ts";
import { type AgentClient, type HookReply, mustLetGo, PROMPT_EVENTS } from "./protocol.ts";
import { TurnNotes } from "./turn_notes.ts";

const REPORT_ADVICE =
  "Report each of yours with cockpit_report (or `cockpit report FILE… --summary TEXT --why TEXT`), " +
  "or revert it. Leave alone any that someone else made, and say so.";
const VERIFY_ADVICE = `Call ${VERIFY_CALL.mcp} (or \`${VERIFY_CALL.cli}\`), and fix what fails. ` +
  "If you cannot, say plainly which checks do not pass.";

/** Undefined where cockpit is not in use, since a hook must leave nothing there. */
function notesOf({ session: { workspace }, conversation }: HookCall): TurnNotes | undefined {
  return statIfPresent(workspace.context) && new TurnNotes(workspace, conversation);
}

/** `status --hook`: notes what is already unreported, and hands the agent the brief. */
export function onSessionStart(
  session: Session,
  client: AgentClient,
  briefFor: (agent: Session) => Promise<string>,
): Promise<string> {
  return answerHook(session, client, async (call) => {
    const brief = await briefFor(call.session);
    // Compaction starts a session in the middle of a turn.
    if (call.input.source !== "compact") await beginTurn(call.session, notesOf(call));
    return call.dialect.context(`The cockpit overview of this repository:\n${brief}`, "SessionStart");
  });
}

/** `check --hook`, when a turn begins or ends. */
export async function onTurnEvent(session: Session, client: AgentClient): Promise<HookReply> {
  return { ok: true, output: await answerHook(session, client, replyTo) };
}

async function replyTo(call: HookCall): Promise<object> {
  const { session, input, dialect } = call;
  const notes = notesOf(call);
  if (PROMPT_EVENTS.includes(input.hook_event_name ?? "")) {
    await beginTurn(session, notes);
    return dialect.proceed;
  }
  const objections = notes ? await endTurn(call, notes) : [];
  return objections.length > 0 ? dialect.keepGoing(objections.join("\n")) : {};
}

/** Edits matter only where there are checks to pass. */
async function lookIfChecked(session: Session, earlier?: Snapshot): Promise<Look | undefined> {
  return listedChecks(session).length > 0 ? await lookForEdits(session, earlier) : undefined;
}

async function beginTurn(session: Session, notes: TurnNotes | undefined): Promise<void> {
  notes?.begin(await scanChanges(session), (await lookIfChecked(session))?.snapshot);
}

/** The lines that tell the agent why it must go on working; none if it may stop. */
async function endTurn({ session, input, conversation }: HookCall, notes: TurnNotes): Promise<string[]> {
  const mayRefuse = !mustLetGo(input);
  closeEditNotes(session.workspace, conversation);
  const others = editedByOthers(session.workspace, conversation);
  const changes = await findUnreported(session);
  await reconcile(session, { changes });
  await noteVerdicts(session);

  const own = notes.ownAmong(changes).filter(({ path }) => !others.has(path));
  const policy = await reportPolicy(session);
  const toReport = own.filter((change) => needsReport(change, policy));
  const unreported = mayRefuse && notes.mayRefuseFor(toReport) ? toReport : [];

  // Without a snapshot from the turn's start, unreported changes are the only sign of an edit.
  const look = await lookIfChecked(session, notes.start);
  const hasEdited = notes.start ? look?.edited.some((path) => !others.has(path)) : own.length > 0;
  const mustPassChecks = mayRefuse && hasEdited && !notes.wasSentBack;
  const unproven = mustPassChecks ? notPassing(await judgeChecks(session)) : [];

  if (unreported.length + unproven.length === 0) {
    notes.end(changes, look?.snapshot);
    return [];
  }
  notes.sendBack(unreported);
  const lines = [];
  if (unreported.length > 0) {
    const missed = { paths: unreported.slice(0, PATHS_NAMED_MAX).map(({ path }) => path) };
    await session.write((transaction) => transaction.record("report.missed", missed), { admit: false });
    const title = "These changed while you worked, and are unreported:";
    lines.push(...titledList(title, unreported.map(summarizeChange), changeLine), REPORT_ADVICE);
  }
  if (unproven.length > 0) {
    const title = "Files changed while you worked, and these checks do not pass on them:";
    lines.push(...titledList(title, unproven, showCheck), VERIFY_ADVICE);
  }
  return [...lines, "Then stop."];
}
