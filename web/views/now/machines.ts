// Sorts agents by where they work. Only a held task tells that, and one name may hold tasks in several places.

import type { Result } from "../../data/api.ts";
import { nowWords } from "./words.ts";

export type Agent = Result<"agents">["agents"][number];

/** An agent on one branch of one machine. */
export interface Placed {
  agent: Agent;
  branch: string | null;
  holds: Agent["holds"];
  /** Its activity is counted by name, so only its first place shows it. */
  showsActivity: boolean;
}

interface Machine {
  key: string;
  /** None where there is no other machine to tell it from. */
  title: string | undefined;
  placed: Placed[];
}

function placesOf(agent: Agent): Placed[] {
  if (agent.holds.length === 0) return [{ agent, branch: agent.branch, holds: [], showsActivity: true }];
  const here = agent.holds.filter(({ machine }) => !machine);
  const elsewhere = agent.holds.filter(({ machine }) => machine);
  const groups = Map.groupBy([...here, ...elsewhere], ({ machine, branch }) => `${machine?.id} ${branch}`);
  return [...groups.values()].map((holds, index) => {
    return { agent, branch: holds[0]!.branch, holds, showsActivity: index === 0 };
  });
}

function byBranch(placed: Placed[]): Placed[] {
  return placed.toSorted((a, b) => (a.branch ?? "").localeCompare(b.branch ?? ""));
}

/** This machine, then the others, then the agents that hold nothing. */
export function byMachine(agents: Agent[]): Machine[] {
  const { here = [], elsewhere = [], idle = [] } = Object.groupBy(agents.flatMap(placesOf), ({ holds: [first] }) => {
    if (!first) return "idle";
    return first.machine ? "elsewhere" : "here";
  });
  if (elsewhere.length === 0) return [{ key: "here", title: undefined, placed: [...byBranch(here), ...idle] }];
  const others = [...Map.groupBy(elsewhere, ({ holds }) => holds[0]!.machine!.id)].map(([key, placed]) => {
    const { login } = placed[0]!.holds[0]!.machine!;
    return { key, title: login ? nowWords.machineOf(login) : nowWords.otherMachine, placed: byBranch(placed) };
  });
  return [
    { key: "here", title: nowWords.thisMachine, placed: byBranch(here) },
    ...others.sort((a, b) => a.title.localeCompare(b.title)),
    { key: "idle", title: nowWords.holdingNothing, placed: idle },
  ].filter(({ placed }) => placed.length > 0);
}
