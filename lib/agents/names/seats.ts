// The names that the sessions of agent clients have in this clone. A seat is one reserved name. A client's first session
// gets the client's own name, and each further one a numbered name. A seat is kept after its session ends, so that a
// restarted agent gets the same name.

import { hashText } from "../../base/hash.ts";
import { SEAT_KEPT_MS, SESSION_IDLE_MS } from "../../base/limits.ts";
import type { Workspace } from "../../core/workspace.ts";
import { makeLocalFolder } from "../../store/cache.ts";
import { statIfPresent, textOrNothing } from "../../store/files.ts";
import { acquireLock, isLocked, withLock } from "../../store/lock.ts";
import { writeAtomic } from "../../store/write_atomic.ts";

export interface Seat {
  name: string;
  client: string;
  /** The git directory of the worktree in which its sessions start. */
  place: string;
  /** The client's id for the session that last had this name. */
  session?: string;
  seenMs: number;
  /** How to tell that the session is alive: by its server's lock, or by a recent call. "none" once it has ended. */
  signOfLife: "lock" | "call" | "none";
}

/** Who asks for a name. */
interface Applicant {
  client: string;
  session?: string;
  /** An MCP server, which lives as long as its client does. Hooks and commands come and go. */
  isServer?: boolean;
}

/** A seat's time is renewed no more often than this, so that most calls write nothing. */
const RENEW_AFTER_MS = 10_000;

const listPath = ({ shared }: Workspace): string => `${shared}/seats/list.json`;
const lockPath = ({ shared }: Workspace, name: string): string => `${shared}/seats/${hashText(name).slice(0, 16)}.lock`;
const placeOf = ({ git, root }: Workspace): string => git?.dir ?? root;

/** The locks that this process holds, by path. Keeping them here keeps them open until it exits. */
const ownLocks = new Map<string, Disposable>();

export function readSeats(workspace: Workspace): Seat[] {
  try {
    return JSON.parse(textOrNothing(listPath(workspace)) ?? "[]");
  } catch {
    // The list is not synced to disk: a power cut that tears it has also ended every session.
    return [];
  }
}

export function isLive(workspace: Workspace, { name, signOfLife, seenMs }: Seat): boolean {
  if (signOfLife === "lock") return isLocked(lockPath(workspace, name));
  return signOfLife === "call" && workspace.nowMs() - seenMs < SESSION_IDLE_MS;
}

/** The seat that is the applicant's already, or that it takes over from an earlier session in the same worktree. */
function seatOf(workspace: Workspace, seats: Seat[], { session, isServer }: Applicant): Seat | undefined {
  const own = session === undefined ? undefined : seats.find((seat) => seat.session === session);
  if (own) return own;
  const here = seats.filter(({ place }) => place === placeOf(workspace));
  const isServed = ({ name }: Seat): boolean => isLocked(lockPath(workspace, name));
  if (session !== undefined) {
    const free = here.filter((seat) => !isLive(workspace, seat) || (!seat.session && seat.signOfLife === "call"));
    // A server outlives its session when the user clears the conversation, and this is then its next one. Otherwise the
    // lowest number goes first, so that a lone session gets the client's own name back.
    return free.find(isServed) ?? free[0];
  }
  // Without an id, the best guess is the live session that was last seen here. Only one server belongs to each.
  const open = isServer ? here.filter((seat) => !isServed(seat)) : here;
  return open.filter((seat) => isLive(workspace, seat)).sort((a, b) => b.seenMs - a.seenMs)[0] ?? open[0];
}

function isAbandoned(workspace: Workspace, seat: Seat): boolean {
  if (isLive(workspace, seat)) return false;
  return workspace.nowMs() - seat.seenMs > SEAT_KEPT_MS || !statIfPresent(seat.place);
}

function unusedName(workspace: Workspace, seats: Seat[], client: string): string {
  for (let number = 1;; number++) {
    const name = number === 1 ? client : `${client}-${number}`;
    const seat = seats.find((seat) => seat.name === name);
    if (!seat || isAbandoned(workspace, seat)) return name;
  }
}

/** The applicant's seat as it is now, if it has one, and as it should be. */
function choose(workspace: Workspace, applicant: Applicant): { before: Seat | undefined; after: Seat } {
  const { client, session, isServer } = applicant;
  const seats = readSeats(workspace).filter((seat) => seat.client === client);
  const before = seatOf(workspace, seats, applicant);
  const name = before?.name ?? unusedName(workspace, seats, client);
  const isServed = isServer || isLocked(lockPath(workspace, name));
  const after: Seat = {
    name,
    client,
    place: before?.place ?? placeOf(workspace),
    session: session ?? before?.session,
    seenMs: workspace.nowMs(),
    signOfLife: isServed ? "lock" : "call",
  };
  return { before, after };
}

function store(workspace: Workspace, seat: Seat): void {
  const others = readSeats(workspace).filter(({ name }) => name !== seat.name);
  const seats = [...others, seat].sort((a, b) => a.name.length - b.name.length || (a.name < b.name ? -1 : 1));
  writeAtomic(listPath(workspace), JSON.stringify(seats), { durable: false });
}

function withListLocked<T>(workspace: Workspace, body: () => T | Promise<T>): Promise<T> {
  if (!workspace.git) makeLocalFolder(workspace.local);
  return withLock(`${listPath(workspace)}.lock`, body);
}

/** Gives the applicant's name. */
export async function takeSeat(workspace: Workspace, applicant: Applicant): Promise<string> {
  const { before, after } = choose(workspace, applicant);
  const lacksLock = (name: string): boolean => Boolean(applicant.isServer) && !isLocked(lockPath(workspace, name));
  const isUnchanged = before && before.session === after.session && before.signOfLife === after.signOfLife;
  const isCurrent = isUnchanged && after.seenMs - before.seenMs < RENEW_AFTER_MS;
  if (isCurrent && !lacksLock(after.name)) return after.name;
  try {
    return await withListLocked(workspace, async () => {
      const seat = choose(workspace, applicant).after;
      const path = lockPath(workspace, seat.name);
      if (lacksLock(seat.name)) ownLocks.set(path, await acquireLock(path));
      store(workspace, seat);
      return seat.name;
    });
  } catch {
    // A sandboxed shell may not write to the git directory. Its session's hooks and server keep the seat for it.
    return after.name;
  }
}

/** Frees the seat of a session that has ended, though its server may live on to serve the next one. */
export async function leaveSeat(workspace: Workspace, { client, session }: Applicant): Promise<void> {
  const find = (): Seat | undefined =>
    readSeats(workspace).find((seat) => seat.client === client && seat.session === session);
  if (session === undefined || !find()) return;
  await withListLocked(workspace, () => {
    const seat = find();
    if (seat) store(workspace, { ...seat, signOfLife: "none" });
  });
}
