import type { Via } from "../store/ledger/event.ts";

/** What a feature may need to know about the way that a call came in. Ask this, never for the front end's name. */
export interface FrontEnd {
  /**
   * The process serves this one call, on the caller's own terminal and streams. So it may take as long as it likes,
   * and can leave no work for later. Otherwise it is a server, whose callers give up on a slow reply.
   */
  ownProcess: boolean;
  /** How a reply spells the call to make next. */
  spelling: "cli" | "mcp";
  /** An agent reads the reply. A web page would drop what it did not ask for. */
  carriesNotices: boolean;
  /** The caller would rather wait a little for an answer than make a second call, which costs it a turn. */
  prefersWaiting: boolean;
  /** Who calls this way, as a rule. An event keeps no more than this about its author. */
  usedBy: "agents" | "people" | "both";
  /** Whether a person may be at the other end. An actor with a `shell` is still an agent. */
  reachesPerson(): boolean;
  /** How a refusal says that the call goes back to an agent's shell, where that is the reason for it. */
  fromShell?: string;
}

export const FRONT_ENDS: Record<Via, FrontEnd> = {
  cli: {
    ownProcess: true,
    spelling: "cli",
    carriesNotices: true,
    prefersWaiting: false,
    usedBy: "both",
    reachesPerson: () => Deno.stdin.isTerminal(),
    fromShell: "this is a shell of",
  },
  mcp: {
    ownProcess: false,
    spelling: "mcp",
    carriesNotices: true,
    prefersWaiting: true,
    usedBy: "agents",
    reachesPerson: () => false,
  },
  http: {
    ownProcess: false,
    spelling: "cli",
    carriesNotices: false,
    prefersWaiting: false,
    usedBy: "people",
    // A request is from whoever was given the link.
    reachesPerson: () => true,
    fromShell: "this link was printed in a shell of",
  },
};
