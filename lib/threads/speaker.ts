import * as z from "zod/mini";
import { CockpitError } from "../base/errors.ts";
import { printable } from "../base/text.ts";
import type { Actor } from "../core/actor.ts";
import { readConfig } from "../core/config.ts";
import * as field from "../core/fields.ts";
import { parseInput } from "../core/input.ts";
import type { Session } from "../core/session.ts";
import { expandPath, findVariable, pathVariable, variable } from "../core/variables.ts";
import type { Workspace } from "../core/workspace.ts";
import { loginName } from "../platform/user.ts";
import { readText } from "../store/text_file.ts";
import type { Registry } from "./ball.ts";
import { type Identity, readIdentity } from "./identity.ts";

/** The one identity that signs a caller's entries, holds its turn and keeps its place in each thread. */
export interface Speaker {
  identity: Identity;
  registry: Registry;
  /** The suffix of `agent_func`, if this call gave one. */
  role: string | undefined;
  /** The name that `agent_func` gave, on this call or an earlier one. */
  declared: string | undefined;
}

const NAMES = field.optional(field.deferred(() => z.record(z.string(), field.id("A name"))));
const REGISTRY_KEYS = { canonical: NAMES, counterpart: NAMES };

// An agent gives `agent_func` when it writes, and is still the same agent when it next lists or waits.
const declaredNames = new WeakMap<Actor, string>();

export async function speakerOf({ actor, workspace }: Session, agentFunc = ""): Promise<Speaker> {
  const given = readAgentFunc(agentFunc);
  if (given.name && actor.instance) declaredNames.set(actor, given.name);
  const declared = given.name ?? declaredNames.get(actor);
  const registry = await readRegistry(workspace);

  const tag = variable("COCKPIT_AGENT_TAG") ?? loginName();
  const name = declared ?? (actor.source === "login" ? tag : printable(actor.name));
  // "Team" is Watercooler's name for the person.
  const identity: Identity = { tag, ...readIdentity(name === "Team" ? tag : name, registry.canonical) };
  if (!declared && actor.standsInFor) identity.standsInFor = readIdentity(actor.standsInFor, registry.canonical).name;
  return { identity, registry, role: given.role, declared };
}

/** `Claude:planner`, or Watercooler's `Claude:model:planner`. The role is the part after the last colon. */
function readAgentFunc(agentFunc: string): { name: string | undefined; role: string | undefined } {
  const [name, ...suffixes] = agentFunc.split(":").map((part) => printable(part.trim()));
  if (!name && suffixes.length > 0) {
    throw new CockpitError("usage", "agent_func has no name before its colon", "Write it as Claude:planner");
  }
  return { name: name || undefined, role: suffixes.at(-1) || undefined };
}

/** The team's settings, and over them the user's own registry file. */
async function readRegistry(workspace: Workspace): Promise<Registry> {
  const team = await readConfig(workspace, REGISTRY_KEYS);
  const path = pathVariable("COCKPIT_AGENT_REGISTRY", workspace);
  const own = path === undefined ? {} : readRegistryFile(path);
  const aliases = Object.entries({ ...team.canonical, ...own.canonical });
  return {
    canonical: Object.fromEntries(aliases.map(([alias, name]) => [alias.toLowerCase(), name])),
    counterpart: { ...team.counterpart, ...own.counterpart },
  };
}

function readRegistryFile(path: string): Partial<Registry> {
  const hint = `Correct that file, or unset ${findVariable("COCKPIT_AGENT_REGISTRY", expandPath)?.name}`;
  const text = readText(path);
  if (text === undefined) throw new CockpitError("not_found", `The agent registry ${path} does not exist`, hint);
  try {
    const { canonical, counterpart } = JSON.parse(text.trim());
    return parseInput(REGISTRY_KEYS, { canonical, counterpart });
  } catch (cause) {
    throw new CockpitError("damaged", `${path}: ${(cause as Error).message}`, hint, { cause });
  }
}
