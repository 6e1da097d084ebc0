import { isClosed, type Thread } from "./format/thread.ts";
import { type Aliases, ANYONE, type Identity, isPerson, means, readIdentity, signature } from "./identity.ts";
import type { Outline } from "./storage/outline.ts";

/** What a team has configured about its agents. */
export interface Registry {
  canonical: Aliases;
  counterpart: Readonly<Record<string, string>>;
}

const PAIRED: Record<string, string> = { Claude: "Codex", Codex: "Claude" };

/** Whom `speaker` passes the ball to when they name nobody. It is never the speaker. */
export function counterpartOf(speaker: Identity, entries: Thread["entries"], registry: Registry): string {
  const read = (signed: string) => readIdentity(signed, registry.canonical);
  const configured = Object.entries(registry.counterpart).find(([name]) => means(read(name), speaker))?.[1];
  if (configured && !means(read(configured), speaker)) return signature(read(configured));
  const other = entries.findLast((entry) => entry.agent !== "" && !means(read(entry.agent), speaker));
  if (other) return signature(read(other.agent));
  if (Object.hasOwn(PAIRED, speaker.name)) return PAIRED[speaker.name]!;
  return isPerson(speaker) ? ANYONE : speaker.tag ?? ANYONE;
}

export function isTurnOf(reader: Identity, { status, ball, passer }: Outline, aliases: Aliases): boolean {
  const isReader = (named: string) => means(readIdentity(named, aliases), reader);
  return !isClosed(status) && (ball === ANYONE ? !isReader(passer) : isReader(ball));
}
