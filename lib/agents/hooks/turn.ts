import { titledList } from "../../base/fit.ts";
import { PATHS_NAMED_MAX } from "../../base/limits.ts";
import type { Session } from "../../core/session.ts";
import { noteVerdicts } from "../../evidence/verdicts/note_verdicts.ts";
import { scanChanges } from "../../oversight/changes/scan.ts";
import { changeLine, findUnreported, summarizeChange } from "../../oversight/changes/unreported.ts";
import { reconcile } from "../../oversight/decisions/automatic.ts";
import { statIfPresent } from "../../store/files.ts";
import { answerElsewhere, readHookInput } from "./hook_input.ts";
import {
  type AgentClient,
  asAgent,
  DIALECTS,
  type HookInput,
  type HookReply,
  mustLetGo,
  PROMPT_EVENTS,
} from "./protocol.ts";
import { TurnNotes } from "./turn_notes.ts";

const ADVICE = "Report each of yours with cockpit_report (or `cockpit report FILE… --summary TEXT --why TEXT`), or " +
  "revert it. Leave alone any that someone else made, and say so. Then stop.";

/** Undefined where cockpit is not in use, since a hook must leave nothing there. */
function notesOf({ workspace }: Session, client: AgentClient, input: HookInput): TurnNotes | undefined {
  const key = `${client} ${input.conversation_id ?? input.session_id}`;
  return statIfPresent(workspace.context) && new TurnNotes(workspace, key);
}

/** `status --hook`: notes what is already unreported, and hands the agent the brief. */
export async function onSessionStart(session: Session, client: AgentClient, brief: string): Promise<string> {
  const input = await readHookInput();
  const forwarded = await answerElsewhere(session, input);
  if (forwarded !== undefined) return forwarded;
  // Compaction starts a session in the middle of a turn.
  if (input.source !== "compact") notesOf(session, client, input)?.begin(await scanChanges(session));
  return JSON.stringify(DIALECTS[client].context(`The cockpit overview of this repository:\n${brief}`));
}

/** `check --hook`, when a turn begins or ends. */
export async function onTurnEvent(session: Session, client: AgentClient): Promise<HookReply> {
  const input = await readHookInput();
  const output = await answerElsewhere(session, input) ?? JSON.stringify(await replyTo(input, session, client));
  return { ok: true, output };
}

async function replyTo(input: HookInput, session: Session, client: AgentClient): Promise<object> {
  const notes = notesOf(session, client, input);
  if (PROMPT_EVENTS.includes(input.hook_event_name ?? "")) {
    notes?.begin(await scanChanges(session));
    return DIALECTS[client].proceed;
  }
  if (!notes) return {};
  const changes = await findUnreported(session);
  await reconcile(session, { changes });
  await noteVerdicts(session);
  const own = notes.end(changes, !mustLetGo(input));
  if (own.length === 0) return {};
  const missed = { paths: own.slice(0, PATHS_NAMED_MAX).map(({ path }) => path) };
  await asAgent(session, client).write((transaction) => transaction.record("report.missed", missed), { admit: false });
  const list = titledList("These changed while you worked, and are unreported:", own.map(summarizeChange), changeLine);
  return DIALECTS[client].keepGoing([...list, ADVICE].join("\n"));
}
