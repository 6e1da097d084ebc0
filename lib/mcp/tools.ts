import { OPERATIONS } from "../app/operations.ts";
import { CockpitError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { SETUP_OPERATIONS } from "../setup/operations.ts";
import { CONTEXT_COCKPIT_TOOLS } from "./context_cockpit_tools.ts";
import { type AnyTool, ownTool } from "./tool.ts";
import { WATERCOOLER_TOOLS, withFormat } from "./watercooler_tools.ts";

const SETS = ["board", "evidence", "threads", "watercooler", "all"];

export const TOOLS: readonly AnyTool[] = [
  ...[...OPERATIONS, ...SETUP_OPERATIONS].flatMap(ownTool),
  ...CONTEXT_COCKPIT_TOOLS,
  ...WATERCOOLER_TOOLS,
].map(withFormat).sort((a, b) => SETS.indexOf(a.set) - SETS.indexOf(b.set));

export interface ToolChoice {
  /** As given to `--tools`. */
  sets?: string;
  noRun?: boolean;
}

export function chooseTools({ sets, noRun }: ToolChoice): AnyTool[] {
  const usedWatercooler = Object.keys(Deno.env.toObject()).some((name) => name.startsWith("WATERCOOLER_"));
  const chosen = sets?.split(",").map((set) => set.trim()) ??
    ["board", "evidence", usedWatercooler ? "watercooler" : "threads"];
  const unknown = chosen.find((set) => !SETS.includes(set));
  if (unknown !== undefined) {
    throw new CockpitError(
      "usage",
      `There is no tool set "${unknown}"`,
      `${didYouMean(unknown, SETS)}Choose from: ${SETS.join(", ")}`,
    );
  }
  return TOOLS.filter(({ set, operation }) =>
    (set === "always" || chosen.includes(set) || chosen.includes("all")) && !(noRun && operation.effect === "run")
  );
}
