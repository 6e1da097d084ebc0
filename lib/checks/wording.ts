import { CHECK_REASON_BYTES_MAX } from "../base/limits.ts";
import { clip, oneLine } from "../base/text.ts";
import type { JudgedCheck } from "./judge.ts";

/** The call that runs the checks, as each kind of caller makes it. */
export const VERIFY_CALL = { cli: "cockpit verify", mcp: "cockpit_verify" };

/** Such as "test outdated (add in lib.js changed)". */
export function showCheck({ name, state, reason }: JudgedCheck): string {
  const why = reason ? ` (${clip(oneLine(reason), CHECK_REASON_BYTES_MAX)})` : "";
  return `${name} ${state === "never" ? "never run" : state}${why}`;
}

export function notPassing<T extends JudgedCheck>(checks: readonly T[]): T[] {
  return checks.filter(({ state }) => state !== "passing");
}
