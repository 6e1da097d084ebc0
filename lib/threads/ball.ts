import { type Entry, isClosed, type Thread } from "./format/thread.ts";
import { type Aliases, ANYONE, type Identity, isPerson, means, readIdentity, signature } from "./identity.ts";
import type { Outline } from "./storage/outline.ts";

/** What a team has configured about its agents. */
export interface Registry {
  canonical: Aliases;
  counterpart: Readonly<Record<string, string>>;
}

type BallAndEntries = Pick<Thread, "ball" | "entries">;

const PAIRED: Record<string, string> = { Claude: "Codex", Codex: "Claude" };

/** The title of the entry that a hand-off writes, here and in Watercooler. */
export function handoffTitle(ball: string): string {
  return `Handoff to ${ball}`;
}

/** Whom `speaker` passes the ball to when they name nobody. It is never the speaker. The first rule that applies wins. */
export function counterpartOf(speaker: Identity, existing: BallAndEntries | undefined, registry: Registry): string {
  const thread = existing ?? { ball: "", entries: [] };
  const { ball, entries } = thread;
  const read = (signed: string): Identity => readIdentity(signed, registry.canonical);
  const isSpeaker = (signed: string): boolean => means(read(signed), speaker);
  // What is written while someone else has yet to answer is a follow-up for them, not a reply to the last speaker.
  const unanswered = isSpeaker(ball) ? [] : entriesSincePass(thread);

  const wasHandedOff = ball !== ANYONE && unanswered.some(({ title }) => title === handoffTitle(ball));
  if (wasHandedOff) return ball;

  const configured = Object.entries(registry.counterpart).find(([name]) => isSpeaker(name))?.[1];
  if (configured && !isSpeaker(configured)) return signature(read(configured));

  const wasPassedBySpeaker = unanswered.some((entry) => entry.ball === ball && isSpeaker(entry.agent));
  if (wasPassedBySpeaker) return ball;

  const lastOther = entries.findLast((entry) => entry.agent !== "" && !isSpeaker(entry.agent));
  return lastOther ? signature(read(lastOther.agent)) : defaultCounterpart(speaker);
}

/** For a thread in which nobody else has written. */
function defaultCounterpart(speaker: Identity): string {
  // A second session, Claude-2, or a subagent, Claude.3f9c, pairs as Claude does.
  const client = speaker.name.replace(/[-.].*/, "");
  if (Object.hasOwn(PAIRED, client)) return PAIRED[client]!;
  return isPerson(speaker) ? ANYONE : speaker.tag ?? ANYONE;
}

/** The entries since the ball was last with anyone but its present holder. */
function entriesSincePass({ ball, entries }: BallAndEntries): Entry[] {
  const lastPassElsewhere = entries.findLastIndex((entry) => entry.ball !== undefined && entry.ball !== ball);
  return entries.slice(lastPassElsewhere + 1);
}

export function isTurnOf(reader: Identity, { status, ball, passer }: Outline, aliases: Aliases): boolean {
  if (isClosed(status)) return false;
  const holder = readIdentity(ball, aliases);
  const coversForHolder = reader.standsInFor && means(holder, { ...reader, name: reader.standsInFor });
  // A ball for anyone, or for an agent that is not running, never comes back to whoever passed it.
  if (ball === ANYONE || coversForHolder) return !means(readIdentity(passer, aliases), reader);
  return means(holder, reader);
}
