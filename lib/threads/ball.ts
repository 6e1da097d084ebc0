import { type Entry, isClosed, type Thread } from "./format/thread.ts";
import { type Aliases, ANYONE, type Identity, isPerson, means, readIdentity, signature } from "./identity.ts";
import type { Outline } from "./storage/outline.ts";

/** What a team has configured about its agents. */
export interface Registry {
  canonical: Aliases;
  counterpart: Readonly<Record<string, string>>;
}

type Turns = Pick<Thread, "ball" | "entries">;

const PAIRED: Record<string, string> = { Claude: "Codex", Codex: "Claude" };

/** The title of the entry that a hand-off writes, here and in Watercooler. */
export function handoffTitle(ball: string): string {
  return `Handoff to ${ball}`;
}

/** Whom `speaker` passes the ball to when they name nobody. It is never the speaker. */
export function counterpartOf(speaker: Identity, existing: Turns | undefined, registry: Registry): string {
  const thread = existing ?? { ball: "", entries: [] };
  const { ball, entries } = thread;
  const read = (signed: string) => readIdentity(signed, registry.canonical);
  const isSpeaker = (signed: string) => means(read(signed), speaker);
  // What is written while someone else has yet to answer is a follow-up for them, not a reply to the last speaker.
  const pending = isSpeaker(ball) ? [] : entriesSincePass(thread);
  if (ball !== ANYONE && pending.some(({ title }) => title === handoffTitle(ball))) return ball;
  const configured = Object.entries(registry.counterpart).find(([name]) => means(read(name), speaker))?.[1];
  if (configured && !isSpeaker(configured)) return signature(read(configured));
  if (pending.some((entry) => entry.ball === ball && isSpeaker(entry.agent))) return ball;
  const other = entries.findLast((entry) => entry.agent !== "" && !isSpeaker(entry.agent));
  if (other) return signature(read(other.agent));
  const client = speaker.name.replace(/[-.].*/, "");
  if (Object.hasOwn(PAIRED, client)) return PAIRED[client]!;
  return isPerson(speaker) ? ANYONE : speaker.tag ?? ANYONE;
}

/** The entries since the ball was last with anyone but its present holder. */
function entriesSincePass({ ball, entries }: Turns): Entry[] {
  return entries.slice(entries.findLastIndex((entry) => entry.ball !== undefined && entry.ball !== ball) + 1);
}

export function isTurnOf(reader: Identity, { status, ball, passer }: Outline, aliases: Aliases): boolean {
  const isReader = (named: string) => means(readIdentity(named, aliases), reader);
  const isForAbsent = reader.standsInFor && means(readIdentity(ball, aliases), { ...reader, name: reader.standsInFor });
  return !isClosed(status) && (ball === ANYONE || isForAbsent ? !isReader(passer) : isReader(ball));
}
