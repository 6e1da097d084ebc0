// The hook that a client runs at each edit. Nearly every call has nothing to say, and must find that out quickly: with
// no other agent it starts no git process, and for a file that it has seen before it starts only one.

import { relative, resolve } from "pathe";
import { answerHook, type HookCall } from "../agents/hooks/answer_hook.ts";
import { editsOf } from "../agents/hooks/edit_input.ts";
import type { AgentClient, HookInput } from "../agents/hooks/protocol.ts";
import { isBelow } from "../base/paths.ts";
import type { Session } from "../core/session.ts";
import { refsStamp } from "../git/remote_branches.ts";
import { hashesInWorktrees } from "../git/worktrees.ts";
import { noteEditor } from "../oversight/changes/editors.ts";
import { realPath, statIfPresent } from "../store/files.ts";
import { newestFiles } from "../store/ledger/listing.ts";
import { changedFiles, fromGitRoot } from "./changed_files.ts";
import type { FileEdit } from "./claims_at_risk.ts";
import { Heard } from "./heard.ts";
import { keyOfAgent, type OtherAgent, otherAgents } from "./other_agents.ts";
import { warningsInWorktree } from "./same_worktree.ts";
import { noteEdit } from "./whereabouts.ts";
import { overlapLine } from "./wording.ts";

const OVERLAP_ADVICE =
  "You may go on. If you need the same code, keep your edit small or settle it with them in a thread.";
const CLAIM_ADVICE = "If the change is needed, say why with cockpit_report, then rerun or retract what it broke.";

/** Gives exactly what the hook prints. It never holds an edit back, and never approves one in the user's place. */
export function onEdit(session: Session, client: AgentClient): Promise<string> {
  return answerHook(session, client, replyToEdit);
}

async function replyToEdit({ session, input, dialect, conversation }: HookCall): Promise<object> {
  const { git, context } = session.workspace;
  // A hook must leave nothing where cockpit is not in use.
  if (!git || !statIfPresent(context)) return {};
  const edits = editsInWorkspace(session, input);
  const paths = [...new Set(edits.map(({ path }) => path))];
  if (paths.length === 0) return {};
  noteEdit(session);
  for (const path of paths) noteEditor(session, conversation, path);
  const heard = new Heard(session.workspace, `${conversation} ${input.agent_id}`);
  const overlaps = [
    ...await warningsFromElsewhere(session, paths, heard),
    ...await warningsInWorktree(session, paths, heard),
  ];
  const risks = await claimWarnings(session, edits, heard);
  const lines: string[] = [];
  if (overlaps.length > 0) lines.push(...overlaps, OVERLAP_ADVICE);
  if (risks.length > 0) lines.push(...risks, CLAIM_ADVICE);
  return lines.length > 0 ? dialect.context(lines.join("\n"), input.hook_event_name ?? "PreToolUse") : {};
}

/** With paths from the workspace's root. Files outside it are left out. */
function editsInWorkspace({ workspace: { root }, cwd }: Session, input: HookInput): FileEdit[] {
  const folder = typeof input.cwd === "string" ? input.cwd : cwd;
  return editsOf(input).flatMap(({ file, replaced }) => {
    try {
      const path = realPath(resolve(folder, file));
      return isBelow(root, path) ? [{ path: relative(root, path), replaced }] : [];
    } catch {
      // The sandbox keeps this process from looking outside the repository.
      return [];
    }
  });
}

/** Each claim is named once for a file. A file with nothing left to name is skipped until the ledger grows. */
async function claimWarnings(session: Session, edits: FileEdit[], heard: Heard): Promise<string[]> {
  const [newest] = newestFiles(session.workspace.ledger.listing, 1);
  if (!newest) return [];
  const lines: string[] = [];
  for (const edit of edits) {
    const allNamed = `claims ${newest}\n${edit.path}`;
    if (heard.has(allNamed)) continue;
    const { claimsAtRisk, claimsOnFile, riskLine } = await import("./claims_at_risk.ts");
    const factOf = ({ id }: { id: string }): string => `${id}\n${edit.path}`;
    const unheard = (await claimsOnFile(session, edit.path)).filter((claim) => !heard.has(factOf(claim)));
    const atRisk = unheard.length > 0 ? await claimsAtRisk(session, edit, unheard) : [];
    const facts = atRisk.map(factOf);
    if (atRisk.length === unheard.length) facts.push(allNamed);
    heard.add(facts);
    if (atRisk.length > 0) lines.push(riskLine(edit.path, atRisk));
  }
  return lines;
}

/** A line for each agent in another worktree or clone that has changed one of these files. */
async function warningsFromElsewhere(session: Session, paths: string[], heard: Heard): Promise<string[]> {
  const agents = await otherAgents(session);
  const warningKey = (agent: OtherAgent, path: string): string => `${keyOfAgent(agent)}\n${path}`;
  const versionsByPath = await Promise.all(paths.map((path) => {
    const notWarnedOf = agents.filter((agent) => !heard.has(warningKey(agent, path)));
    return differingVersions(session, notWarnedOf, path);
  }));
  const lines = await Promise.all(agents.map(async (agent) => {
    // Each version of the agent's file is examined once, even if it earns no warning.
    const newVersionKeys = new Map<string, string>();
    for (const [index, path] of paths.entries()) {
      const version = versionsByPath[index]!.get(agent);
      const versionKey = `${warningKey(agent, path)}\n${version}`;
      if (version !== undefined && !heard.has(versionKey)) newVersionKeys.set(path, versionKey);
    }
    if (newVersionKeys.size === 0) return [];
    const changed = await changedFiles(session, agent, [...newVersionKeys.keys()]);
    if (!changed) {
      heard.add([...newVersionKeys.values()]);
      return [];
    }
    const { describeChanges } = await import("./describe.ts");
    const overlap = await describeChanges(session, changed);
    heard.add([...newVersionKeys.values(), ...changed.paths.map((path) => warningKey(agent, path))]);
    return [overlapLine(overlap)];
  }));
  return lines.flat();
}

/** For each agent whose copy of the file may differ from ours, a text that changes whenever that copy does. */
async function differingVersions(
  session: Session,
  agents: OtherAgent[],
  path: string,
): Promise<Map<OtherAgent, string>> {
  const git = session.workspace.git!;
  const worktrees = agents.flatMap(({ place }) => typeof place === "string" ? [] : [place]);
  const hashes = worktrees.length > 0
    ? await hashesInWorktrees(git, [...worktrees, git], fromGitRoot(session, path))
    : new Map();
  const versions = new Map<OtherAgent, string>();
  for (const agent of agents) {
    const { place } = agent;
    if (typeof place === "string") versions.set(agent, refsStamp(git, "refs/"));
    else if (hashes.get(place) !== hashes.get(git)) versions.set(agent, hashes.get(place) ?? "missing");
  }
  return versions;
}
