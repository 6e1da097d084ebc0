import { usualName } from "../core/agent_name.ts";

/** Who is speaking: an agent or a person, and the login of the person they work for. */
export interface Identity {
  name: string;
  /** Absent in a ball that any agent of that name may take. */
  tag?: string;
  /** For a reader: another name whose turns it takes, because no live agent has that name. */
  standsInFor?: string;
}

/** Aliases, in lower case, and the names that they stand for. */
export type Aliases = Readonly<Record<string, string>>;

/** The ball of a thread that a person opened without naming anyone. */
export const ANYONE = "Anyone";

const NAME_AND_TAG = /^(.*\S)\s*\(([^()]+)\)$/;
/** A ball with one of these names is any person's. */
const ANY_PERSON = /^(team|human|person|user)$/i;

/** Reads `Name (tag)` or a bare name, and gives the name its usual spelling. */
export function readIdentity(signed: string, aliases: Aliases = {}): Identity {
  const parts = NAME_AND_TAG.exec(signed.trim());
  const typed = parts?.[1] ?? signed.trim();
  const tag = parts?.[2];
  const name = Object.hasOwn(aliases, typed.toLowerCase()) ? aliases[typed.toLowerCase()]! : usualName(typed);
  if (tag === undefined) return { name };
  // Watercooler signs a person's entries as `Team (login)`.
  return { name: name === "Team" ? tag : name, tag };
}

/** A person's name is their own login. */
export function isPerson({ name, tag }: Identity): boolean {
  return name.toLowerCase() === tag?.toLowerCase();
}

/** How an identity signs entries and holds the ball. */
export function signature(identity: Identity): string {
  return identity.tag === undefined || isPerson(identity) ? identity.name : `${identity.name} (${identity.tag})`;
}

/** Whether `named` means `identity`. A name without a tag means everyone of that name. */
export function means(named: Identity, identity: Identity): boolean {
  const same = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
  if (named.tag === undefined && ANY_PERSON.test(named.name) && isPerson(identity)) return true;
  if (!same(named.name, identity.name)) return false;
  return named.tag === undefined || identity.tag === undefined || same(named.tag, identity.tag);
}
