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

export async function speakerOf({ actor, workspace }: Session, agentFunc?: string): Promise<Speaker> {
  const [base, ...suffixes] = (agentFunc ?? "").split(":").map((part) => printable(part.trim()));
  if (!base && suffixes.length > 0) {
    throw new CockpitError("usage", "agent_func has no name before its colon", "Write it as Claude:planner");
  }
  if (base && actor.instance) declaredNames.set(actor, base);
  const declared = base || declaredNames.get(actor);
  const registry = await readRegistry(workspace);
  const tag = variable("COCKPIT_AGENT_TAG") ?? loginName();
  const name = declared ?? (actor.source === "login" ? tag : printable(actor.name));
  const identity = { tag, ...readIdentity(name === "Team" ? tag : name, registry.canonical) };
  const standsInFor = !declared && actor.standsInFor
    ? readIdentity(actor.standsInFor, registry.canonical).name
    : undefined;
  return { identity: { ...identity, standsInFor }, registry, role: suffixes.at(-1) || undefined, declared };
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
