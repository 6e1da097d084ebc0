// Which callers are still active. Each has a file whose time is its last call, and an MCP process keeps its own locked.

import { hashText } from "../base/hash.ts";
import type { Session } from "../core/session.ts";
import type { Workspace } from "../core/workspace.ts";
import { ifPresent, listFolder, statIfPresent, touch } from "../store/files.ts";
import { acquireLock, isLocked } from "../store/lock.ts";

const ownLocks = new Map<string, Disposable>();

/**
 * Identifies a caller: an agent of an MCP server, or else an actor in this worktree, across commands. Two callers may share a
 * name.
 */
export function callerKey({ actor, workspace }: Pick<Session, "actor" | "workspace">): string {
  return actor.instance ?? `actor-${hashText(`${actor.name}\n${workspace.root}`).slice(0, 16)}`;
}

/** Where callers are registered: with all worktrees, or with this one where the git directory cannot be written. */
export function registries({ shared, local }: Workspace): string[] {
  return [...new Set([shared, `${local}/shared`])];
}

export function presenceFile(registry: string, key: string): string {
  return `${registry}/holders/${key}`;
}

/** Registers the caller, who then counts as present until it has been idle for `idleMs`, or its process dies. */
export async function register(session: Session, registry: string, idleMs: number): Promise<void> {
  const path = presenceFile(registry, callerKey(session));
  // An agent that has moved between worktrees has a server process in each, and the first keeps the lock for both.
  if (!isLocked(path)) {
    const lock = await acquireLock(path);
    if (session.actor.instance) ownLocks.set(path, lock);
    else lock[Symbol.dispose]();
  }
  // Windows forbids reading a locked file, so the idle limit is kept in a file beside it.
  Deno.writeTextFileSync(`${path}.idle`, String(idleMs));
  touch(`${path}.idle`, session.nowMs());
}

/** When the caller stops counting as present if it makes no further call; undefined if it has already. */
export function presentUntilMs(registry: string, key: string, nowMs: number): number | undefined {
  const path = presenceFile(registry, key);
  const lastCall = ifPresent(() => Deno.statSync(`${path}.idle`))?.mtime;
  const untilMs = lastCall ? lastCall.getTime() + Number(ifPresent(() => Deno.readTextFileSync(`${path}.idle`))) : 0;
  return untilMs > nowMs && (key.startsWith("actor-") || isLocked(path)) ? untilMs : undefined;
}

/** Notes a call by a registered caller. One that has already timed out stays so. */
export function markActive(session: Session): void {
  const nowMs = session.workspace.nowMs();
  for (const registry of registries(session.workspace)) {
    try {
      // The key is a hash, and the first hash of a process takes a millisecond.
      if (!statIfPresent(presenceFile(registry, ""))) continue;
      const key = callerKey(session);
      if (presentUntilMs(registry, key, nowMs)) touch(`${presenceFile(registry, key)}.idle`, nowMs);
    } catch {
      // A caller that cannot write here can still read the board.
    }
  }
}

/** Removes the files of MCP processes that have ended. Call it under the lock that `register` is called under. */
export function removeEndedCallers(registry: string): void {
  for (const { name } of listFolder(`${registry}/holders`)) {
    const path = presenceFile(registry, name);
    if (!/^mcp-\w+$/.test(name) || isLocked(path)) continue;
    for (const file of [path, `${path}.idle`]) ifPresent(() => Deno.removeSync(file));
  }
}

/** Whether this very process holds the lock of a presence file. */
export function isOwnLock(path: string): boolean {
  return ownLocks.has(path);
}
