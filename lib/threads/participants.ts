// Who can be given the ball. Any name can, but one that nobody has is more often a typing mistake than a newcomer.

import { CockpitError } from "../base/errors.ts";
import { didYouMean, nearest } from "../base/suggest.ts";
import { AUTOMATIC_ACTOR } from "../core/record_kind.ts";
import type { Session } from "../core/session.ts";
import { ANYONE, type Identity, means, readIdentity, signature } from "./identity.ts";
import type { Speaker } from "./speaker.ts";
import type { Home } from "./storage/home.ts";
import { viewAll } from "./view.ts";

/** These need no introduction, even before they have written anything. */
const USUAL_AGENTS = ["Claude", "Codex", "Gemini", "Cursor"];
/** The ledger is searched for names only this far back, so that the cost does not grow with its history. */
const RECENT_EVENTS = 500;

export interface Surroundings {
  session: Session;
  home: Home;
  speaker: Speaker;
}

/** Every name that is known here, with repeats. The sources that cost least come first. */
function* knownNames({ session, home, speaker }: Surroundings): Generator<string> {
  const { canonical, counterpart } = speaker.registry;
  yield signature(speaker.identity);
  if (speaker.identity.tag !== undefined) yield speaker.identity.tag;
  yield* [ANYONE, ...USUAL_AGENTS, ...Object.values(canonical), ...Object.entries(counterpart).flat()];
  for (const { actor } of session.workspace.ledger.newestFirst().take(RECENT_EVENTS)) yield actor;
  for (const { actor } of session.unmerged(["*"])) yield actor;
  for (const { content } of viewAll(session, home).views) yield* content.outline.ids.map(([agent]) => agent);
}

function* participants(surroundings: Surroundings): Generator<Identity> {
  const { identity, registry } = surroundings.speaker;
  const seen = new Set(["", AUTOMATIC_ACTOR]);
  for (const name of knownNames(surroundings)) {
    if (seen.has(name)) continue;
    seen.add(name);
    // A name without a login is taken to work for the same person as the speaker.
    yield { tag: identity.tag, ...readIdentity(name, registry.canonical) };
  }
}

/** The names to offer, in alphabetical order. Those who work for the speaker's own person go without their login. */
export function participantNames(surroundings: Surroundings): string[] {
  const ownTag = surroundings.speaker.identity.tag;
  const names = participants(surroundings).map((each) => each.tag === ownTag ? each.name : signature(each));
  return [...new Set(names)].sort((a, b) => a.localeCompare(b));
}

/** A name that nobody here has, and the known ones that it is close to. */
export interface NewName {
  name: string;
  similar: string[];
}

/** Undefined if the name means someone who is known here. */
export function checkName(surroundings: Surroundings, name: string): NewName | undefined {
  const named = readIdentity(name, surroundings.speaker.registry.canonical);
  if (participants(surroundings).some((participant) => means(named, participant))) return undefined;
  return { name, similar: nearest(name, participantNames(surroundings)) };
}

export function unknownName({ name, similar }: NewName): CockpitError {
  const hint = `${didYouMean(name, similar)}Correct the name, or confirm that it is a new one`;
  return new CockpitError("not_found", `Nobody called "${name}" has taken part here`, hint);
}
